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
        "//conformance/check:rule_book",
        "//core/protocol",
        "//core/record",
        "//replayer/testee",
    ],
)
