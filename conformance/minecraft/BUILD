load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "minecraft",
    srcs = ["link_rules.cc"],
    hdrs = ["link_rules.h"],
    deps = [
        "//conformance/check",
        "//replayer/minecraft",
    ],
)
