load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "raknet",
    srcs = [
        "connection_deframer.cc",
        "datagram_ledger.cc",
        "raknet.cc",
        "raknet_stream.cc",
        "seen_numbers.cc",
    ],
    hdrs = [
        "connection_deframer.h",
        "datagram_ledger.h",
        "raknet.h",
        "raknet_stream.h",
        "seen_numbers.h",
    ],
    deps = [
        "//core/base",
        "//core/record",
        "//core/wire",
        "//recorder/flows",
    ],
)

wiretape_library(
    name = "test_raknet",
    testonly = True,
    srcs = [
        "test_raknet.cc",
    ],
    hdrs = [
        "test_raknet.h",
    ],
    deps = [
        "//core/base",
        "//recorder/network:test_packets",
    ],
)

wiretape_test(
    name = "raknet_test",
    srcs = [
        "raknet_stream_test.cc",
    ],
    deps = [
        ":raknet",
        ":test_raknet",
        "//core/base",
        "//core/record",
    ],
)
