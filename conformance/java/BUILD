load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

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

wiretape_test(
    name = "java_test",
    srcs = [
        "bundle_rules_test.cc",
        "player_list_test.cc",
        "rule_book_test.cc",
        "test_packets.h",
    ],
    deps = [
        ":java",
        "//conformance/minecraft:rule_tester",
        "//core/java",
    ],
)
