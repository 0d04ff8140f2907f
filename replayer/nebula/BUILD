load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "nebula",
    srcs = [
        "client.cc",
        "gateway.cc",
        "node_state.cc",
        "replica.cc",
        "sessions.cc",
        "worker.cc",
    ],
    hdrs = [
        "node_state.h",
        "replica.h",
        "sessions.h",
        "states.h",
    ],
    deps = [
        "//core/base",
        "//core/nebula",
        "//core/record",
        "//replayer",
    ],
)
