load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "lines",
    srcs = ["line_completer.cc"],
    hdrs = ["line_completer.h"],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/json_lines",
        "//core/protocol",
        "//core/record",
        "//recorder/flows",
    ],
)
