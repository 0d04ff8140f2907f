load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "flows",
    srcs = [
        "deframer.cc",
        "inflate.cc",
        "record_queue.cc",
    ],
    hdrs = [
        "deframer.h",
        "inflate.h",
        "record_queue.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/record",
        "//recorder/network",
        "//third_party:zlib",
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
    deps = [
        ":flows",
        "//core/base",
        "//recorder/input:recorders",
        "//recorder/network",
    ],
)
