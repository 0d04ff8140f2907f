load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "beta",
    srcs = ["deframer.cc"],
    hdrs = ["recorder.h"],
    deps = [
        "//core/base",
        "//core/beta",
        "//recorder/flows",
    ],
)
