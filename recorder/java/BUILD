load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

wiretape_library(
    name = "java",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//recorder:users"],
    deps = [
        "//core/io:zip",
        "//core/java",
        "//recorder:cipher",
        "//recorder:credentials",
        "//recorder:deframer",
        "//recorder:inflate",
    ],
)

wiretape_test(
    name = "replay_mod_test",
    deps = [
        ":java",
    ],
)
