load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package_group(
    name = "users",
    packages = [
        "//cli/...",
        "//recorder/...",
        "//tools/...",
    ],
)

package(default_visibility = [":users"])

wiretape_library(
    name = "deframer",
    srcs = [
        "deframer.cc",
        "record_queue.cc",
    ],
    hdrs = [
        "deframer.h",
        "record_queue.h",
    ],
    deps = [
        "//core:codec",
        "//core/trace:record",
        "//recorder/network",
    ],
)

wiretape_library(
    name = "credentials",
    deps = [
        "//core:codec",
        "//core/trace:record",
    ],
)

wiretape_library(
    name = "recorders",
    deps = [
        ":deframer",
        "//recorder/bedrock",
        "//recorder/beta",
        "//recorder/java",
        "//recorder/nebula",
    ],
)

wiretape_library(
    name = "pipeline",
    srcs = [
        "flow_reader.cc",
        "packet_pipeline.cc",
    ],
    hdrs = [
        "flow_reader.h",
        "packet_pipeline.h",
    ],
    deps = [":recorders"],
)

wiretape_library(
    name = "filters",
    deps = [":recorders"],
)

wiretape_library(
    name = "open_traffic",
    srcs = [
        "capture_source.cc",
        "open_traffic.cc",
    ],
    hdrs = [
        "capture_source.h",
        "open_traffic.h",
    ],
    deps = [
        ":filters",
        ":pipeline",
        ":unlock",
        "//core/io:zip",
        "//core/trace",
        "//core/trace:json_lines",
        "//recorder/capture",
        "//recorder/java",
    ],
)

wiretape_library(
    name = "inflate",
    deps = [
        "//core/base",
        "//third_party:zlib",
    ],
)

wiretape_library(
    name = "cipher",
    deps = [
        "//core/base",
        "//third_party:openssl",
    ],
)

wiretape_library(
    name = "unlock",
    deps = [
        ":recorders",
        "//core/io",
    ],
)

wiretape_library(
    name = "recording",
    visibility = ["//visibility:public"],
    deps = [
        "//core:codecs",
        "//recorder/live:spool",
    ],
)

wiretape_test(
    name = "recording_test",
    tags = ["threads"],
    deps = [
        ":recording",
        "//core/trace",
    ],
)
