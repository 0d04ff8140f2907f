load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "minecraft",
    srcs = ["world.cc"],
    hdrs = [
        "client_state.h",
        "state_model.h",
        "world.h",
    ],
    deps = [
        "//core/base",
        "//core/minecraft",
        "//core/value",
        "//replayer",
    ],
)
