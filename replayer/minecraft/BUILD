load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "minecraft",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//replayer:users"],
    deps = [
        "//core/minecraft",
        "//replayer:authority_state",
    ],
)
