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
        "diff_page.cc",
        "diff_report.cc",
        "entity_list.cc",
        "incident.cc",
        "loss_list.cc",
        "record_details.cc",
        "runs.cc",
        "timeline.cc",
        "timelines.cc",
        "traffic_chart.cc",
    ],
    hdrs = [
        "axis.h",
        "check_report.h",
        "diff_page.h",
        "diff_report.h",
        "entity_list.h",
        "incident.h",
        "loss_list.h",
        "record_details.h",
        "runs.h",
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
        "//core/names",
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
        "diff_page_test.cc",
        "diff_report_test.cc",
        "incident_test.cc",
        "loss_list_test.cc",
        "timeline_test.cc",
    ],
    deps = [
        ":page",
        ":report",
        "//conformance/check:testing",
        "//core/bedrock",
        "//core/bedrock:naming",
        "//core/nebula",
        "//core/testing",
        "//core/value",
        "//replayer/bedrock",
        "//replayer/nebula",
    ],
)
