load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "bedrock",
    srcs = ["state.cc"],
    hdrs = ["state.h"],
    deps = [
        "//core/bedrock",
        "//core/visitors",
        "//replayer/minecraft",
    ],
)
