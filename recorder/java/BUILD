load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "java",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//recorder:users"],
    deps = [
        "//core/java",
        "//recorder:cipher",
        "//recorder:deframer",
        "//recorder:inflate",
        "//recorder/redact:scrubber",
    ],
)
