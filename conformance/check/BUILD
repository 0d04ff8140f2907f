load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "check",
    srcs = [
        "checker.cc",
        "codec_rules.cc",
        "decode_ahead.cc",
        "expectation.cc",
        "findings.cc",
        "rule_catalog.cc",
    ],
    hdrs = [
        "checker.h",
        "codec_rules.h",
        "decode_ahead.h",
        "expectation.h",
        "findings.h",
        "rule_book.h",
        "rule_catalog.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/protocol",
        "//core/record",
        "//core/value",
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
