load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "reduce",
    srcs = [
        "minimize.cc",
        "slice.cc",
    ],
    hdrs = [
        "minimize.h",
        "slice.h",
    ],
    deps = [
        "//conformance/check",
        "//core/protocol",
        "//core/record",
        "//replayer/testee",
    ],
)
