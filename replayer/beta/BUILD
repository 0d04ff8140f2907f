load("//tools:rules.bzl", "wiretape_library")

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
