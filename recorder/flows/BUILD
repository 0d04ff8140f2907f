load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "flows",
    srcs = [
        "deframer.cc",
        "flow_reader.cc",
        "inflate.cc",
        "packet_pipeline.cc",
        "record_queue.cc",
    ],
    hdrs = [
        "deframer.h",
        "flow_reader.h",
        "inflate.h",
        "packet_pipeline.h",
        "record_queue.h",
        "recorder.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/protocol",
        "//core/record",
        "//recorder/network",
        "//third_party:zlib",
    ],
)
