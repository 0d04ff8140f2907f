load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "json_lines",
    srcs = [
        "json_lines_reader.cc",
        "json_lines_writer.cc",
        "line.cc",
        "line_parser.cc",
        "line_parts.cc",
    ],
    hdrs = [
        "json_lines_reader.h",
        "json_lines_writer.h",
        "line.h",
        "line_parser.h",
        "line_parts.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/protocol",
        "//core/record",
        "//core/value",
    ],
)

wiretape_test(
    name = "json_lines_test",
    srcs = ["json_lines_test.cc"],
    deps = [
        ":json_lines",
        "//core/protocol",
        "//core/testing",
        "//core/value",
    ],
)
