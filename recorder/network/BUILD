load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "network",
    srcs = [
        "defragmenter.cc",
        "network_stack.cc",
        "packet.cc",
        "tcp_stream.cc",
    ],
    hdrs = [
        "defragmenter.h",
        "network_stack.h",
        "packet.h",
        "tcp_stream.h",
    ],
    deps = [
        "//core/base",
        "//core/record",
        "//core/wire",
    ],
)

wiretape_library(
    name = "test_packets",
    testonly = True,
    srcs = ["test_packets.cc"],
    hdrs = ["test_packets.h"],
    deps = ["//core/base"],
)

wiretape_test(
    name = "network_test",
    srcs = [
        "defragmenter_test.cc",
        "network_stack_test.cc",
        "tcp_stream_test.cc",
    ],
    deps = [
        ":network",
        ":test_packets",
        "//core/base",
        "//core/record",
    ],
)
