load("//tools:rules.bzl", "wiretape_library")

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
