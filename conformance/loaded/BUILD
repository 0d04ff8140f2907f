load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "loaded",
    srcs = [
        "holders.cc",
        "link_histories.cc",
        "nodes.cc",
        "rule_book.cc",
    ],
    hdrs = [
        "holders.h",
        "link_histories.h",
        "nodes.h",
        "rule_book.h",
    ],
    deps = [
        "//conformance/check",
        "//core/base",
        "//core/loaded",
        "//core/record",
    ],
)

wiretape_library(
    name = "samples",
    srcs = [
        "leaf_values.cc",
        "sampler.cc",
        "samples.cc",
        "steering.cc",
    ],
    hdrs = [
        "leaf_values.h",
        "sampler.h",
        "samples.h",
        "steering.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/loaded",
        "//core/schema",
    ],
)

wiretape_library(
    name = "suite",
    srcs = [
        "state_cases.cc",
        "suite_part.cc",
    ],
    hdrs = [
        "state_cases.h",
        "suite_part.h",
    ],
    deps = [
        ":samples",
        "//conformance/suite",
        "//core/loaded",
        "//core/schema",
        "//replayer/testee",
    ],
)

wiretape_test(
    name = "loaded_test",
    srcs = [
        "rule_book_test.cc",
        "samples_test.cc",
        "suite_part_test.cc",
    ],
    deps = [
        ":loaded",
        ":samples",
        ":suite",
        "//conformance/check",
        "//conformance/suite",
        "//core/loaded:test_schema",
        "//core/testing",
        "//core/value",
        "//replayer/loaded",
        "//replayer/testee",
    ],
)
