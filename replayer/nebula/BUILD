load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "states",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["states.h"],
    ),
    visibility = ["//replayer:users"],
    deps = [
        "//core/nebula",
        "//replayer:authority_state",
    ],
)
