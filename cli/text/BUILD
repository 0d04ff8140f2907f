load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//cli:__subpackages__"])

wiretape_library(
    name = "text",
    srcs = [
        "node_states.cc",
        "record_text.cc",
        "story.cc",
        "times.cc",
    ],
    hdrs = [
        "node_states.h",
        "record_text.h",
        "story.h",
        "times.h",
    ],
    deps = [
        "//core/base",
        "//core/names",
        "//core/protocol",
        "//core/record",
        "//core/value",
        "//replayer",
    ],
)

wiretape_test(
    name = "text_test",
    srcs = [
        "record_text_test.cc",
        "story_test.cc",
        "times_test.cc",
    ],
    deps = [
        ":text",
        "//core/record",
        "//core/testing",
        "//protocols",
    ],
)
