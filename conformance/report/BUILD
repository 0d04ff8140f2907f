load("//tools:rules.bzl", "wiretape_embed", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_embed(
    name = "page_files",
    srcs = glob(
        ["page/*"],
        exclude = ["page/tsconfig.json"],
    ),
    function = "PageFiles",
)

wiretape_library(
    name = "report",
    srcs = [
        "check_report.cc",
        "diff_report.cc",
        "incident.cc",
        "record_details.cc",
        "timeline.cc",
        "timelines.cc",
        "traffic_chart.cc",
    ],
    hdrs = [
        "check_report.h",
        "diff_report.h",
        "incident.h",
        "record_details.h",
        "timeline.h",
        "timelines.h",
        "traffic_chart.h",
    ],
    deps = [
        ":junit",
        ":page",
        "//conformance/check",
        "//conformance/diff",
        "//core/base",
        "//core/codec",
        "//core/protocol",
        "//core/record",
        "//core/value",
        "//replayer",
    ],
)

wiretape_library(
    name = "page",
    srcs = ["page.cc"],
    hdrs = ["page.h"],
    deps = [
        ":page_files",
        "//core/base",
    ],
)

wiretape_library(
    name = "junit",
    srcs = ["junit.cc"],
    hdrs = ["junit.h"],
    deps = ["//core/base"],
)

wiretape_test(
    name = "report_test",
    srcs = [
        "check_report_test.cc",
        "diff_report_test.cc",
        "incident_test.cc",
        "timeline_test.cc",
    ],
    deps = [
        ":page",
        ":report",
        "//conformance/check:testing",
        "//core/bedrock",
        "//core/nebula",
        "//core/testing",
        "//core/value",
        "//replayer/bedrock",
        "//replayer/nebula",
    ],
)
