load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "java",
    srcs = ["state.cc"],
    hdrs = ["state.h"],
    deps = [
        "//core/codec",
        "//core/java",
        "//replayer/minecraft",
    ],
)

wiretape_test(
    name = "java_test",
    srcs = ["state_test.cc"],
    deps = [
        ":java",
        "//core/java",
        "//replayer/minecraft:client_fixture",
    ],
)
