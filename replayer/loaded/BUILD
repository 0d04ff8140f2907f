load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "loaded",
    srcs = [
        "state.cc",
    ],
    hdrs = [
        "state.h",
    ],
    deps = [
        "//core/base",
        "//core/loaded",
        "//core/value",
        "//replayer",
    ],
)

wiretape_test(
    name = "loaded_test",
    srcs = [
        "state_test.cc",
    ],
    deps = [
        ":loaded",
        "//core/loaded:test_schema",
        "//core/testing",
    ],
)
