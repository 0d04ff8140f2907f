load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "nebula",
    srcs = [
        "credentials.cc",
        "deframer.cc",
        "joined_packets.cc",
        "link_namer.cc",
        "recognize.cc",
        "redact.cc",
    ],
    hdrs = [
        "joined_packets.h",
        "link_namer.h",
        "recorder.h",
        "transport.h",
    ],
    deps = [
        "//core/base",
        "//core/nebula",
        "//core/record",
        "//recorder/flows",
        "//recorder/litenetlib",
        "//recorder/redact",
    ],
)

wiretape_test(
    name = "nebula_test",
    srcs = [
        "deframer_test.cc",
    ],
    data = ["//corpora:all_files"],
    deps = [
        ":nebula",
        "//core/base",
        "//core/nebula",
        "//core/record",
        "//core/testing",
        "//recorder/input:test_traffic",
        "//recorder/litenetlib:test_litenetlib",
    ],
)
