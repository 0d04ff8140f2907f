load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "flows",
    srcs = [
        "deframer.cc",
        "flow_reader.cc",
        "inflate.cc",
        "known_servers.cc",
        "packet_pipeline.cc",
        "record_queue.cc",
    ],
    hdrs = [
        "deframer.h",
        "flow_reader.h",
        "inflate.h",
        "known_servers.h",
        "packet_pipeline.h",
        "record_queue.h",
        "recorder.h",
        "skipped_pieces.h",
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

wiretape_library(
    name = "test_capture",
    testonly = True,
    srcs = ["test_capture.cc"],
    hdrs = ["test_capture.h"],
    deps = [
        ":flows",
        "//core/base",
        "//core/record",
        "//core/testing",
        "//recorder/network:test_packets",
    ],
)

wiretape_test(
    name = "flows_test",
    srcs = [
        "inflate_test.cc",
        "packet_pipeline_test.cc",
        "record_queue_test.cc",
    ],
    deps = [
        ":flows",
        ":test_capture",
        "//core/base",
        "//core/record",
        "//core/testing",
    ],
)
