load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "minecraft",
    srcs = [
        "link_rules.cc",
        "rules_per_link.cc",
    ],
    hdrs = [
        "link_rules.h",
        "rules_per_link.h",
    ],
    deps = [
        "//conformance/check",
        "//replayer/minecraft",
    ],
)

wiretape_library(
    name = "rule_tester",
    testonly = True,
    srcs = ["rule_tester.cc"],
    hdrs = ["rule_tester.h"],
    deps = [
        "//conformance/check",
        "//core/protocol",
        "//core/testing",
        "//third_party:gtest",
    ],
)

wiretape_test(
    name = "minecraft_test",
    srcs = ["rules_per_link_test.cc"],
    deps = [
        ":minecraft",
        ":rule_tester",
        "//core/testing",
    ],
)
