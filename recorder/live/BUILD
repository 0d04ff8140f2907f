load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "live",
    srcs = [
        "growing_file.cc",
        "rolling_trace.cc",
        "spool.cc",
    ],
    hdrs = [
        "clock.h",
        "growing_file.h",
        "mailbox.h",
        "notices.h",
        "rolling_trace.h",
        "spool.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        "//core/base",
        "//core/io",
        "//core/protocol",
        "//core/record",
        "//core/trace",
        "//recorder/redact",
    ],
)

# Apart, so that a program that only records from inside does not need libpcap.
wiretape_library(
    name = "feeds",
    srcs = [
        "line_feed.cc",
        "pcap_library.cc",
        "sniffer.cc",
    ],
    hdrs = [
        "feed.h",
        "pcap_library.h",
    ],
    deps = [
        ":live",
        "//core/base",
        "//core/io",
        "//core/json_lines",
        "//core/protocol",
        "//core/record",
        "//recorder/flows",
        "//recorder/lines",
        "//third_party:pcap",
    ],
)

wiretape_library(
    name = "test_folder",
    testonly = True,
    srcs = ["test_folder.cc"],
    hdrs = ["test_folder.h"],
    deps = [
        "//core/base",
        "//core/testing",
        "//recorder/flows:test_capture",
        "//recorder/input:test_traffic",
        "//third_party:gtest",
    ],
)

wiretape_test(
    name = "live_test",
    srcs = [
        "mailbox_test.cc",
        "pcap_library_test.cc",
        "rolling_trace_test.cc",
        "spool_test.cc",
    ],
    tags = ["threads"],
    deps = [
        ":feeds",
        ":live",
        ":test_folder",
        "//core/base",
        "//core/io",
        "//core/record",
        "//core/testing",
    ],
)
