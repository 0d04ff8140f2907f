load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "proxy",
    srcs = [
        "proxy.cc",
        "tap.cc",
        "tcp_relay.cc",
        "udp_relay.cc",
    ],
    hdrs = [
        "proxy.h",
        "relays.h",
        "tap.h",
    ],
    deps = [
        "//core/base",
        "//core/io",
        "//core/protocol",
        "//core/record",
        "//recorder/flows",
        "//recorder/live",
        "//recorder/live:feeds",
        "//third_party:asio",
    ],
)

wiretape_test(
    name = "proxy_test",
    srcs = [
        "proxy_test.cc",
        "tap_test.cc",
    ],
    tags = ["threads"],
    deps = [
        ":proxy",
        "//core/base",
        "//core/io",
        "//core/record",
        "//core/testing",
        "//recorder/live:test_folder",
    ],
)
