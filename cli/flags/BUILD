load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//cli:__subpackages__"])

wiretape_library(
    name = "flags",
    srcs = [
        "lock_step_flags.cc",
        "policy_flags.cc",
        "quantity_flags.cc",
        "reported_traffic.cc",
        "schema_flag.cc",
        "selection_flags.cc",
        "session_output.cc",
        "threads_flag.cc",
        "trace_output.cc",
        "traffic_flags.cc",
    ],
    hdrs = [
        "lock_step_flags.h",
        "policy_flags.h",
        "quantity_flags.h",
        "reported_traffic.h",
        "schema_flag.h",
        "selection_flags.h",
        "session_output.h",
        "testee_flags.h",
        "threads_flag.h",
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
        "//core/loaded",
        "//core/names",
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

# Apart, since a wiretape_conformance_test with a `library` has no use for the reports.
wiretape_library(
    name = "verdict",
    srcs = [
        "side_by_side.cc",
        "verdict_flags.cc",
    ],
    hdrs = [
        "side_by_side.h",
        "verdict_flags.h",
    ],
    deps = [
        ":flags",
        "//cli/program",
        "//conformance/check",
        "//conformance/report",
        "//core/base",
        "//core/io",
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
