load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "minecraft",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//conformance:users"],
    deps = [
        "//conformance:rules",
        "//replayer/minecraft",
    ],
)
