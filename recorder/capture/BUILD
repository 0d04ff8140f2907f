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
        "//core/io",
        "//recorder/network",
    ],
)

wiretape_test(
    name = "capture_test",
    srcs = ["capture_test.cc"],
    deps = [
        ":capture",
        "//core/base",
        "//core/testing",
        "//recorder/network",
        "//third_party:openssl",
    ],
)
