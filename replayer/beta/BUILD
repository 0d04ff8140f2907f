load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "beta",
    srcs = ["state.cc"],
    hdrs = ["state.h"],
    deps = [
        "//core/beta",
        "//replayer/minecraft",
    ],
)

wiretape_test(
    name = "beta_test",
    srcs = ["state_test.cc"],
    deps = [
        ":beta",
        "//core/beta",
        "//replayer/minecraft:client_fixture",
    ],
)
