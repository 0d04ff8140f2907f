load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//cli:__subpackages__"])

wiretape_library(
    name = "flags",
    srcs = [
        "lock_step_flags.cc",
        "policy_flags.cc",
        "quantity_flags.cc",
        "reported_traffic.cc",
        "selection_flags.cc",
        "trace_output.cc",
        "traffic_flags.cc",
    ],
    hdrs = [
        "lock_step_flags.h",
        "policy_flags.h",
        "quantity_flags.h",
        "reported_traffic.h",
        "selection_flags.h",
        "testee_flags.h",
        "trace_output.h",
        "traffic_flags.h",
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

wiretape_test(
    name = "flags_test",
    srcs = ["flags_test.cc"],
    deps = [
        ":flags",
        "//conformance/check",
        "//core/testing",
    ],
)
