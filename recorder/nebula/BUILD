load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "nebula",
    srcs = [
        "credentials.cc",
        "deframer.cc",
        "joined_packets.cc",
        "link_namer.cc",
        "litenetlib.cc",
        "recognize.cc",
        "redact.cc",
        "reliable_channel.cc",
    ],
    hdrs = [
        "joined_packets.h",
        "link_namer.h",
        "litenetlib.h",
        "recorder.h",
        "reliable_channel.h",
    ],
    deps = [
        "//core/base",
        "//core/nebula",
        "//core/record",
        "//core/wire",
        "//recorder/flows",
        "//recorder/redact",
    ],
)

wiretape_library(
    name = "test_litenetlib",
    testonly = True,
    srcs = ["test_litenetlib.cc"],
    hdrs = ["test_litenetlib.h"],
    deps = [
        "//core/base",
        "//recorder/network:test_packets",
    ],
)

wiretape_test(
    name = "nebula_test",
    srcs = [
        "deframer_test.cc",
        "reliable_channel_test.cc",
    ],
    data = ["//corpora:all_files"],
    deps = [
        ":nebula",
        ":test_litenetlib",
        "//core/base",
        "//core/nebula",
        "//core/record",
        "//core/testing",
        "//recorder/input:test_traffic",
    ],
)
