load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "capture",
    srcs = [
        "capture_file.cc",
        "pcap.cc",
        "pcapng.cc",
    ],
    hdrs = ["capture_file.h"],
    deps = [
        "//core/base",
        "//core/io",
        "//recorder/network",
    ],
)

wiretape_test(
    name = "capture_test",
    srcs = [
        "capture_file_test.cc",
        "public_captures_test.cc",
    ],
    deps = [
        ":capture",
        "//core/base",
        "//core/io",
        "//core/testing",
        "//recorder/network",
        "//recorder/network:test_packets",
        "//third_party:openssl",
    ],
)
