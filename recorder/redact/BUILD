load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "scrubber",
    srcs = [
        "pseudonyms.cc",
        "scrubber.cc",
    ],
    hdrs = [
        "pseudonyms.h",
        "scrubber.h",
    ],
    deps = [
        "//core:codec",
        "//core/trace:record",
    ],
)

wiretape_library(
    name = "redactor",
    deps = [
        ":scrubber",
        "//core:record_decoder",
        "//recorder:filters",
    ],
)
