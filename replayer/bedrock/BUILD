load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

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

wiretape_test(
    name = "bedrock_test",
    srcs = ["state_test.cc"],
    deps = [
        ":bedrock",
        "//core/bedrock",
        "//replayer/minecraft:client_fixture",
    ],
)
