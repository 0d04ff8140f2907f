load("//tools:rules.bzl", "wiretape_binary", "wiretape_library")

package(default_visibility = ["//cli:__subpackages__"])

wiretape_binary(
    name = "wiretape",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = ["//cli/commands"],
)

wiretape_library(
    name = "command",
    srcs = [
        "command.cc",
        "command_line.cc",
    ],
    deps = [
        ":console",
        "//core:version",
        "//third_party:cli11",
    ],
)

wiretape_library(
    name = "console",
    deps = [
        "//core/io",
        "//core/wire:value",
    ],
)

wiretape_library(
    name = "times",
    deps = ["//core/trace:record"],
)

wiretape_library(
    name = "traffic",
    deps = [
        ":command",
        ":progress",
        "//recorder:open_traffic",
    ],
)

wiretape_library(
    name = "trace_output",
    deps = [
        ":traffic",
        "//core/trace",
        "//core/trace:json_lines",
    ],
)

wiretape_library(
    name = "selection_flags",
    deps = [
        ":command",
        ":times",
        "//core:record_decoder",
        "//core:selection",
    ],
)

wiretape_library(
    name = "policy_flags",
    deps = [
        ":command",
        "//conformance:rule_books",
    ],
)

wiretape_library(
    name = "record_text",
    deps = [
        ":times",
        "//core:record_decoder",
    ],
)

wiretape_library(
    name = "story",
    deps = [
        ":record_text",
        "//replayer",
    ],
)

wiretape_library(
    name = "lock_step_flags",
    hdrs = [
        "lock_step_flags.h",
        "testee_flags.h",
    ],
    deps = [
        ":traffic",
        "//replayer:faults",
        "//replayer:lock_step",
    ],
)

wiretape_library(
    name = "certify_main",
    hdrs = [],
    visibility = ["//visibility:public"],
    deps = ["//cli/commands"],
    alwayslink = True,
)

wiretape_library(
    name = "quantity_flags",
    deps = [
        ":command",
        "//core/trace:record",
    ],
)

wiretape_library(
    name = "stop_signal",
    deps = ["//core/io"],
)

wiretape_library(
    name = "progress",
    deps = [
        ":console",
        "//core/trace:record",
    ],
)
