load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "flows",
    srcs = [
        "conversation.cc",
        "deframer.cc",
        "flow_reader.cc",
        "inflate.cc",
        "joined_datagrams.cc",
        "known_servers.cc",
        "memory_budget.cc",
        "packet_pipeline.cc",
        "proxy_headers.cc",
        "record_queue.cc",
    ],
    hdrs = [
        "conversation.h",
        "deframer.h",
        "flow_reader.h",
        "inflate.h",
        "joined_datagrams.h",
        "known_servers.h",
        "memory_budget.h",
        "packet_pipeline.h",
        "proxy_headers.h",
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
        "//core/wire",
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
        "memory_budget_test.cc",
        "packet_pipeline_test.cc",
        "proxy_headers_test.cc",
        "record_queue_test.cc",
    ],
    deps = [
        ":flows",
        ":test_capture",
        "//core/base",
        "//core/record",
        "//core/testing",
        "//recorder/network:test_packets",
    ],
)
