load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "network",
    srcs = [
        "defragmenter.cc",
        "link_layer.cc",
        "nat_filter.cc",
        "network_stack.cc",
        "packet.cc",
        "tcp_connection.cc",
        "tcp_stream.cc",
        "traffic_names.cc",
        "tunnels.cc",
    ],
    hdrs = [
        "defragmenter.h",
        "link_layer.h",
        "nat_filter.h",
        "network_stack.h",
        "packet.h",
        "tcp_connection.h",
        "tcp_stream.h",
        "traffic_names.h",
        "tunnels.h",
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
    srcs = [
        "test_packets.cc",
        "test_wrappers.cc",
    ],
    hdrs = [
        "test_frames.h",
        "test_packets.h",
        "test_wrappers.h",
    ],
    deps = [
        ":network",
        "//core/base",
    ],
)

wiretape_test(
    name = "network_test",
    srcs = [
        "defragmenter_test.cc",
        "nat_filter_test.cc",
        "network_stack_test.cc",
        "tcp_connection_test.cc",
        "tcp_stream_test.cc",
        "tunnels_test.cc",
    ],
    deps = [
        ":network",
        ":test_packets",
        "//core/base",
        "//core/record",
    ],
)
