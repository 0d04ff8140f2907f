load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "suite",
    srcs = [
        "edge_cases.cc",
        "marker_cases.cc",
        "state_cases.cc",
        "suite_part.cc",
    ],
    hdrs = ["suite_part.h"],
    deps = [
        "//conformance/suite",
        "//core/nebula",
        "//core/value",
        "//core/wire",
        "//replayer/nebula",
        "//replayer/testee",
    ],
)

wiretape_test(
    name = "suite_test",
    srcs = ["suite_part_test.cc"],
    deps = [
        ":suite",
        "//conformance/suite:testing",
        "//core/nebula",
        "//replayer/nebula",
    ],
)
