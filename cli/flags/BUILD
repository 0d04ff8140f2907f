load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//cli:__subpackages__"])

wiretape_library(
    name = "flags",
    srcs = [
        "lock_step_flags.cc",
        "policy_flags.cc",
        "quantity_flags.cc",
        "selection_flags.cc",
        "trace_output.cc",
        "traffic.cc",
    ],
    hdrs = [
        "lock_step_flags.h",
        "policy_flags.h",
        "quantity_flags.h",
        "selection_flags.h",
        "trace_output.h",
        "traffic.h",
    ],
    deps = [
        ":testee_flags",
        "//cli/program",
        "//cli/text",
        "//conformance/check",
        "//conformance/check:rule_book",
        "//core/io",
        "//core/json_lines",
        "//core/protocol",
        "//core/record",
        "//core/trace",
        "//core/value",
        "//recorder/input",
        "//recorder/input:recorders",
        "//recorder/keys",
        "//replayer",
        "//replayer/testee",
    ],
)

wiretape_library(
    name = "testee_flags",
    hdrs = ["testee_flags.h"],
    deps = [
        "//cli/program",
        "//replayer/testee",
    ],
)
