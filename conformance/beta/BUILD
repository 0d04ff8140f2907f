load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "beta",
    srcs = ["rule_book.cc"],
    hdrs = ["rule_book.h"],
    deps = [
        "//conformance/check",
        "//conformance/minecraft",
        "//core/beta",
        "//replayer/beta",
        "//replayer/minecraft",
    ],
)

wiretape_test(
    name = "beta_test",
    srcs = ["rule_book_test.cc"],
    deps = [
        ":beta",
        "//conformance/minecraft:rule_tester",
        "//core/beta",
    ],
)
