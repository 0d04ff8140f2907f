load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "bedrock",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//replayer:users"],
    deps = [
        "//core/bedrock",
        "//replayer/minecraft",
    ],
)
