load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

genrule(
    name = "schema",
    srcs = ["trace.fbs"],
    outs = ["trace_generated.h"],
    cmd = "flatc --cpp -o $(RULEDIR) $<",
)

wiretape_library(
    name = "record",
    srcs = [
        "record.cc",
        "totals.cc",
    ],
    hdrs = [
        "link_editor.h",
        "record.h",
        "record_source.h",
        "reopen.h",
        "totals.h",
    ],
    deps = ["//core/wire"],
)

wiretape_library(
    name = "trace",
    srcs = [
        "block.cc",
        "chunk.cc",
        "format.cc",
        "index.cc",
        "stored_link.cc",
        "stored_link.h",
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
        "trace_parts.h",
        "trace_reader.h",
        "trace_writer.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        ":record",
        "//core/io",
        "//third_party:flatbuffers",
        "//third_party:zstd",
    ],
)

wiretape_library(
    name = "json_lines",
    srcs = [
        "json_lines_reader.cc",
        "json_lines_writer.cc",
    ],
    hdrs = [
        "json_lines_reader.h",
        "json_lines_writer.h",
    ],
    deps = [
        ":record",
        "//core:record_decoder",
        "//core/io",
    ],
)

wiretape_test(
    name = "trace_test",
    deps = [
        ":json_lines",
        ":trace",
    ],
)
