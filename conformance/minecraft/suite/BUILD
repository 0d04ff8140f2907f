load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "suite",
    srcs = ["suite_parts.cc"],
    hdrs = ["suite_parts.h"],
    deps = [
        "//conformance/suite",
        "//core/base",
        "//core/value",
    ],
)

wiretape_test(
    name = "suite_test",
    srcs = ["suite_parts_test.cc"],
    deps = [
        ":suite",
        "//conformance/suite:testing",
        "//core/bedrock",
        "//core/beta",
        "//core/java",
        "//replayer/bedrock",
        "//replayer/beta",
        "//replayer/java",
    ],
)
