load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "litenetlib",
    srcs = [
        "connection_deframer.cc",
        "litenetlib.cc",
        "reliable_channel.cc",
    ],
    hdrs = [
        "connection_deframer.h",
        "litenetlib.h",
        "reliable_channel.h",
    ],
    deps = [
        "//core/base",
        "//core/record",
        "//core/wire",
        "//recorder/flows",
    ],
)

wiretape_library(
    name = "test_litenetlib",
    testonly = True,
    srcs = [
        "test_litenetlib.cc",
    ],
    hdrs = [
        "test_litenetlib.h",
    ],
    deps = [
        "//core/base",
        "//recorder/network:test_packets",
    ],
)

wiretape_test(
    name = "litenetlib_test",
    srcs = [
        "reliable_channel_test.cc",
    ],
    deps = [
        ":litenetlib",
        ":test_litenetlib",
        "//core/base",
        "//core/record",
    ],
)
