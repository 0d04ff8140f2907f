load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "lines",
    srcs = ["line_completer.cc"],
    hdrs = ["line_completer.h"],
    deps = [
        "//core/base",
        "//core/json_lines",
        "//core/protocol",
        "//core/record",
        "//recorder/flows",
    ],
)

wiretape_test(
    name = "lines_test",
    srcs = ["line_completer_test.cc"],
    deps = [
        ":lines",
        "//core/nebula",
        "//recorder/input:test_traffic",
        "//recorder/nebula",
    ],
)
