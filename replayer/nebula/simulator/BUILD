load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "simulator",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["simulator.h"],
    ),
    visibility = ["//replayer:users"],
    deps = [
        "//core/nebula",
        "//core/trace:record",
    ],
)
