load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

wiretape_library(
    name = "capture",
    srcs = [
        "capture_file.cc",
        "pcap.cc",
        "pcapng.cc",
    ],
    hdrs = ["capture_file.h"],
    visibility = ["//recorder:users"],
    deps = [
        "//core/io",
        "//recorder/network",
    ],
)

wiretape_test(
    name = "capture_test",
    deps = [
        ":capture",
        "//core/testing",
        "//third_party:openssl",
    ],
)
