load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "beta",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//replayer:users"],
    deps = [
        "//core/beta",
        "//replayer/minecraft",
    ],
)
