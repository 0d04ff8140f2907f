load("//tools:rules.bzl", "wiretape_library")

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
        "//core/protocol",
        "//recorder/flows",
        "//recorder/live",
        "//recorder/live:feeds",
        "//third_party:asio",
    ],
)
