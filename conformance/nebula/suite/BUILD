load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "suite",
    srcs = [
        "state_cases.cc",
        "suite_part.cc",
    ],
    hdrs = ["suite_part.h"],
    deps = [
        "//conformance/suite",
        "//core/nebula",
        "//core/value",
        "//replayer/nebula",
        "//replayer/testee",
    ],
)
