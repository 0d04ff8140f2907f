load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "spool",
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
        "//core/trace",
        "//recorder:filters",
    ],
)

wiretape_library(
    name = "feeds",
    srcs = [
        "line_feed.cc",
        "sniffer.cc",
    ],
    hdrs = ["feed.h"],
    deps = [
        ":spool",
        "//core/trace:json_lines",
        "//recorder:pipeline",
        "//third_party:pcap",
    ],
)
