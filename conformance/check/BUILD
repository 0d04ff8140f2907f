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
        "misreading.cc",
        "rule_catalog.cc",
    ],
    hdrs = [
        "checker.h",
        "codec_rules.h",
        "decode_ahead.h",
        "deferred_checks.h",
        "expectation.h",
        "findings.h",
        "misreading.h",
        "rule_book.h",
        "rule_catalog.h",
        "rule_memory.h",
        "shared_rules.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/names",
        "//core/protocol",
        "//core/record",
        "//core/value",
        "//core/wire",
    ],
)

wiretape_library(
    name = "testing",
    testonly = True,
    srcs = ["toy_rules.cc"],
    hdrs = [
        "toy_rules.h",
        "toy_traffic.h",
    ],
    deps = [
        ":check",
        "//core/protocol",
        "//core/testing",
        "//third_party:gtest",
    ],
)

wiretape_test(
    name = "check_test",
    srcs = [
        "checker_test.cc",
        "codec_rules_test.cc",
        "decode_ahead_test.cc",
        "findings_test.cc",
        "misreading_test.cc",
        "rule_catalog_test.cc",
        "rule_memory_test.cc",
    ],
    tags = ["threads"],
    deps = [
        ":check",
        ":testing",
        "//core/loaded:test_schema",
        "//core/record",
        "//core/testing",
        "//core/wire",
    ],
)
