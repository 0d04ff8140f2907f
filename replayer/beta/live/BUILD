load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "live",
    srcs = [
        "framing.cc",
        "manners.cc",
    ],
    hdrs = ["live_part.h"],
    deps = [
        "//core/base",
        "//core/beta",
        "//replayer/live",
    ],
)

wiretape_test(
    name = "live_test",
    size = "medium",
    srcs = ["live_test.cc"],
    tags = ["threads"],
    deps = [
        ":live",
        "//core/beta",
        "//core/testing",
        "//replayer/live:test_stage",
    ],
)
