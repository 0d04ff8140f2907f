load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "bedrock",
    srcs = ["rule_book.cc"],
    hdrs = ["rule_book.h"],
    deps = [
        "//conformance/check",
        "//conformance/minecraft",
        "//core/bedrock",
        "//replayer/bedrock",
    ],
)

wiretape_test(
    name = "bedrock_test",
    srcs = ["rule_book_test.cc"],
    deps = [
        ":bedrock",
        "//conformance/minecraft:rule_tester",
        "//core/bedrock",
    ],
)
