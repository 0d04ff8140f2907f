load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

genrule(
    name = "schema",
    srcs = ["trace.fbs"],
    outs = ["trace_generated.h"],
    cmd = "flatc --cpp -o $(RULEDIR) $<",
)

wiretape_library(
    name = "trace",
    srcs = [
        "block.cc",
        "chunk.cc",
        "format.cc",
        "index.cc",
        "read_ahead.cc",
        "stored_link.cc",
        "trace_file.cc",
        "trace_generated.h",
        "trace_parts.cc",
        "trace_reader.cc",
        "trace_writer.cc",
    ],
    hdrs = [
        "block.h",
        "chunk.h",
        "format.h",
        "index.h",
        "read_ahead.h",
        "stored_link.h",
        "trace_file.h",
        "trace_parts.h",
        "trace_reader.h",
        "trace_writer.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        "//core/base",
        "//core/io",
        "//core/record",
        "//core/wire",
        "//third_party:flatbuffers",
        "//third_party:zstd",
    ],
)

wiretape_test(
    name = "trace_test",
    srcs = [
        "read_ahead_test.cc",
        "trace_file_test.cc",
        "trace_parts_test.cc",
        "trace_test.cc",
    ],
    tags = ["threads"],
    deps = [
        ":trace",
        "//core/base",
        "//core/json_lines",
    ],
)
