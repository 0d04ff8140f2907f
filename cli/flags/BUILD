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
        "testee_flags.h",
        "trace_output.h",
        "traffic.h",
    ],
    deps = [
        "//cli/program",
        "//cli/text",
        "//conformance/check",
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/json_lines",
        "//core/protocol",
        "//core/record",
        "//core/trace",
        "//core/value",
        "//recorder/flows",
        "//recorder/input",
        "//recorder/keys",
        "//recorder/redact",
        "//replayer",
        "//replayer/testee",
    ],
)
