load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//cli:__subpackages__"])

wiretape_library(
    name = "text",
    srcs = [
        "record_text.cc",
        "story.cc",
        "times.cc",
    ],
    hdrs = [
        "record_text.h",
        "story.h",
        "times.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/protocol",
        "//core/record",
        "//core/value",
        "//replayer",
    ],
)
