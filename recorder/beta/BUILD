load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "beta",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//recorder:users"],
    deps = [
        "//core/beta",
        "//recorder:deframer",
    ],
)
