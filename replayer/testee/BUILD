load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "implementation",
    visibility = ["//visibility:public"],
    deps = ["//core/wire:value"],
)

wiretape_library(
    name = "testee",
    srcs = glob(["*.cc"]) + ["child.h"],
    hdrs = [
        "compare.h",
        "scope.h",
        "testee.h",
    ],
    visibility = ["//replayer:users"],
    deps = [
        ":implementation",
        "//core:codecs",
        "//core:version",
        "//core/io",
        "//replayer:reference_states",
    ],
)
