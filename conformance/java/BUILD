load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "java",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//conformance:users"],
    deps = [
        "//conformance/minecraft",
        "//replayer/java",
    ],
)
