load("//tools:rules.bzl", "wiretape_library")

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
        "sniffer.cc",
    ],
    hdrs = ["feed.h"],
    deps = [
        ":live",
        "//core/base",
        "//core/json_lines",
        "//core/protocol",
        "//core/value",
        "//recorder/flows",
        "//third_party:pcap",
    ],
)
