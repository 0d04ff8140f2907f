load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//cli:__subpackages__"])

wiretape_library(
    name = "commands",
    srcs = [
        "check.cc",
        "commands.cc",
        "dump.cc",
        "import.cc",
        "info.cc",
        "merge.cc",
        "messages.cc",
        "minimize.cc",
        "record.cc",
        "recover.cc",
        "redact.cc",
        "replay.cc",
        "report.cc",
        "rules.cc",
        "simulate.cc",
        "slice.cc",
        "testee.cc",
    ],
    hdrs = ["commands.h"],
    deps = [
        ":certify",
        "//cli/flags",
        "//cli/program",
        "//cli/text",
        "//conformance/check",
        "//conformance/reduce",
        "//conformance/report",
        "//conformance/report:page",
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/json_lines",
        "//core/protocol",
        "//core/record",
        "//core/trace",
        "//core/value",
        "//core/visitors",
        "//recorder/flows",
        "//recorder/live",
        "//recorder/live:feeds",
        "//recorder/merge",
        "//recorder/proxy",
        "//recorder/redact",
        "//replayer/testee",
        "//simulator",
    ],
)

# Apart, since it is all that a wiretape_conformance_test with a `library` needs.
wiretape_library(
    name = "certify",
    srcs = ["certify.cc"],
    hdrs = ["certify.h"],
    deps = [
        "//cli/flags",
        "//cli/program",
        "//conformance/report:page",
        "//conformance/suite",
        "//core/io",
        "//core/value",
        "//replayer/testee:implementation",
    ],
)

wiretape_test(
    name = "commands_test",
    srcs = ["commands_test.cc"],
    tags = ["threads"],
    deps = [
        ":certify",
        ":commands",
        "//core/base",
        "//core/io",
        "//core/testing",
        "//core/value",
        "//protocols",
        "//replayer/testee",
    ],
)
