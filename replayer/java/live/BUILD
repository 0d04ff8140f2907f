load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "live",
    srcs = [
        "client.cc",
        "enquirer.cc",
        "framing.cc",
        "offline_login.h",
        "server.cc",
    ],
    hdrs = ["live_part.h"],
    deps = [
        "//core/base",
        "//core/java",
        "//core/value",
        "//core/wire",
        "//recorder/java",
        "//replayer/live",
        "//third_party:zlib",
    ],
)

wiretape_test(
    name = "live_test",
    size = "medium",
    srcs = ["live_test.cc"],
    tags = ["threads"],
    deps = [
        ":live",
        "//core/java",
        "//core/testing",
        "//replayer/live:test_stage",
    ],
)
