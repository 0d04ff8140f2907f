load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "minecraft",
    srcs = [
        "recent_removals.cc",
        "world.cc",
    ],
    hdrs = [
        "client_state.h",
        "recent_removals.h",
        "shared_packets.h",
        "state_model.h",
        "world.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/minecraft",
        "//core/record",
        "//core/value",
        "//replayer",
    ],
)

wiretape_library(
    name = "client_fixture",
    testonly = True,
    hdrs = ["client_fixture.h"],
    deps = [
        ":minecraft",
        "//replayer:scripted_replay",
        "//third_party:gtest",
    ],
)

wiretape_test(
    name = "minecraft_test",
    srcs = ["world_test.cc"],
    deps = [
        ":minecraft",
        "//replayer:scripted_replay",
    ],
)
