load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//cli:__subpackages__"])

wiretape_library(
    name = "program",
    srcs = [
        "command.cc",
        "command_line.cc",
        "console.cc",
        "progress.cc",
        "stop_signal.cc",
    ],
    hdrs = [
        "command.h",
        "console.h",
        "progress.h",
        "stop_signal.h",
    ],
    apart = ["command_line.cc"],  # Only it needs CLI11, which is slow to compile.
    deps = [
        "//core/base",
        "//core/io",
        "//core/record",
        "//core/value",
        "//third_party:cli11",
    ],
)

wiretape_test(
    name = "program_test",
    srcs = ["command_test.cc"],
    deps = [
        ":program",
        "//core/protocol",
    ],
)
