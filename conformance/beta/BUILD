load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "beta",
    srcs = ["rule_book.cc"],
    hdrs = ["rule_book.h"],
    deps = [
        "//conformance/minecraft",
        "//core/beta",
        "//replayer/beta",
    ],
)
