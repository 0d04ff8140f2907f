load("//tools:rules.bzl", "wiretape_embed", "wiretape_library")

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
    name = "page",
    deps = [
        ":page_files",
        "//core/wire:value",
    ],
)

wiretape_library(
    name = "incident",
    srcs = [
        "incident.cc",
        "record_details.cc",
        "record_details.h",
        "timeline.cc",
        "timeline.h",
        "timelines.cc",
        "timelines.h",
        "traffic_chart.cc",
        "traffic_chart.h",
    ],
    deps = [
        ":page",
        "//conformance:check_report",
        "//core:version",
        "//replayer",
    ],
)
