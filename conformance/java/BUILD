load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "java",
    srcs = [
        "bundle_rules.cc",
        "player_list.cc",
        "rule_book.cc",
    ],
    hdrs = [
        "bundle_rules.h",
        "player_list.h",
        "rule_book.h",
    ],
    deps = [
        "//conformance/check",
        "//conformance/minecraft",
        "//core/codec",
        "//core/java",
        "//core/record",
        "//replayer/java",
    ],
)
