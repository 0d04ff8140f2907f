load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "nebula",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//recorder:users"],
    deps = [
        "//core/nebula",
        "//recorder:deframer",
        "//recorder/redact:scrubber",
    ],
)
