load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "input",
    srcs = [
        "capture_source.cc",
        "filters.cc",
        "open_traffic.cc",
    ],
    hdrs = [
        "capture_source.h",
        "filters.h",
        "open_traffic.h",
    ],
    deps = [
        ":recorders",
        "//core/base",
        "//core/io",
        "//core/io:zip",
        "//core/json_lines",
        "//core/protocol",
        "//core/record",
        "//core/trace",
        "//recorder/capture",
        "//recorder/flows",
        "//recorder/flows:pipeline",
        "//recorder/java",
        "//recorder/keys",
    ],
)

wiretape_library(
    name = "recorders",
    srcs = ["recorders.cc"],
    hdrs = ["recorders.h"],
    deps = [
        "//recorder/bedrock",
        "//recorder/beta",
        "//recorder/flows",
        "//recorder/java",
        "//recorder/nebula",
    ],
)
