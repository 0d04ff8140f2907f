load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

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
        "//core/base",
        "//core/protocol",
        "//core/record",
        "//replayer/testee",
    ],
)

wiretape_test(
    name = "reduce_test",
    srcs = [
        "minimize_test.cc",
        "slice_test.cc",
    ],
    deps = [
        ":reduce",
        "//conformance/check:testing",
        "//core/base",
        "//core/testing",
        "//replayer",
    ],
)
