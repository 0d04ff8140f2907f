load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "bedrock",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//conformance:users"],
    deps = [
        "//conformance/minecraft",
        "//replayer/bedrock",
    ],
)
