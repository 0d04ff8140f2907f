load("//tools:rules.bzl", "wiretape_library")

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
