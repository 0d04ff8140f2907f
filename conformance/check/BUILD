load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "check",
    srcs = [
        "checker.cc",
        "codec_rules.cc",
        "decode_ahead.cc",
        "expectation.cc",
        "rule_catalog.cc",
    ],
    hdrs = [
        "checker.h",
        "codec_rules.h",
        "decode_ahead.h",
        "expectation.h",
        "rule_catalog.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        ":rule_book",
        "//conformance/bedrock",
        "//conformance/beta",
        "//conformance/java",
        "//conformance/nebula",
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/protocol",
        "//core/record",
        "//core/value",
    ],
)

wiretape_library(
    name = "rule_book",
    srcs = ["findings.cc"],
    hdrs = [
        "findings.h",
        "rule_book.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/record",
    ],
)

wiretape_test(
    name = "check_test",
    srcs = ["codec_rules_test.cc"],
    deps = [
        ":check",
        "//core/wire",
    ],
)
