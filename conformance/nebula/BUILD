load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "rule_book",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["rule_book.h"],
    ),
    visibility = ["//conformance:users"],
    deps = [
        "//conformance:rules",
        "//core/nebula",
    ],
)
