load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package_group(
    name = "users",
    packages = [
        "//cli/...",
        "//conformance/...",
        "//tools/...",
    ],
)

package(default_visibility = [":users"])

wiretape_library(
    name = "rules",
    srcs = ["findings.cc"],
    hdrs = [
        "findings.h",
        "rules.h",
    ],
    deps = [
        "//core:codec",
        "//core/trace:record",
    ],
)

wiretape_library(
    name = "rule_books",
    deps = [
        ":rules",
        "//conformance/bedrock",
        "//conformance/beta",
        "//conformance/java",
        "//conformance/nebula:rule_book",
    ],
)

wiretape_library(
    name = "codec_rules",
    deps = [":rules"],
)

wiretape_library(
    name = "checker",
    deps = [
        ":codec_rules",
        ":decode_ahead",
        ":rule_books",
        "//core:record_decoder",
    ],
)

wiretape_library(
    name = "junit",
    deps = ["//core/base"],
)

wiretape_library(
    name = "check_report",
    deps = [
        ":checker",
        ":junit",
    ],
)

wiretape_library(
    name = "expectation",
    deps = [
        ":checker",
        "//core/io",
    ],
)

wiretape_library(
    name = "slice",
    deps = [
        ":checker",
        "//core:selection",
    ],
)

wiretape_library(
    name = "minimize",
    deps = [
        ":checker",
        "//replayer:lock_step",
    ],
)

wiretape_test(
    name = "codec_rules_test",
    deps = [":codec_rules"],
)

wiretape_library(
    name = "decode_ahead",
    linkopts = ["-pthread"],
    deps = ["//core:record_decoder"],
)
