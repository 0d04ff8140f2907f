load("//tools:rules.bzl", "wiretape_library")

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
    ],
)
