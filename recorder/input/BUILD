load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "input",
    srcs = [
        "capture_source.cc",
        "open_traffic.cc",
    ],
    hdrs = [
        "capture_source.h",
        "open_traffic.h",
    ],
    deps = [
        "//core/base",
        "//core/io",
        "//core/json_lines",
        "//core/protocol",
        "//core/record",
        "//core/trace",
        "//recorder/capture",
        "//recorder/flows",
        "//recorder/keys",
        "//recorder/lines",
    ],
)

wiretape_library(
    name = "test_traffic",
    testonly = True,
    srcs = ["test_traffic.cc"],
    hdrs = ["test_traffic.h"],
    deps = [
        ":input",
        "//core/base",
        "//core/io",
        "//core/record",
        "//core/testing",
        "//recorder/flows:test_capture",
        "//third_party:gtest",
    ],
)

wiretape_test(
    name = "input_test",
    srcs = ["open_traffic_test.cc"],
    deps = [
        ":input",
        ":test_traffic",
        "//core/base",
        "//core/io",
        "//core/trace",
    ],
)
