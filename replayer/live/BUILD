load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "live",
    srcs = [
        "channel.cc",
        "id_translator.cc",
        "live_part.cc",
        "playback.cc",
        "recorded_end.cc",
        "session.cc",
    ],
    hdrs = [
        "channel.h",
        "id_translator.h",
        "live_part.h",
        "playback.h",
        "recorded_end.h",
        "session.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/protocol",
        "//core/record",
        "//core/value",
        "//core/wire",
    ],
)

wiretape_library(
    name = "test_stage",
    testonly = True,
    hdrs = ["test_stage.h"],
    deps = [
        ":live",
        "//core/protocol",
        "//third_party:gtest",
    ],
)

wiretape_test(
    name = "live_test",
    srcs = ["live_test.cc"],
    deps = [
        ":live",
        "//core/testing",
    ],
)
