load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "nebula",
    srcs = [
        "client.cc",
        "gateway.cc",
        "markers.cc",
        "node_state.cc",
        "portals.cc",
        "replica.cc",
        "sessions.cc",
        "worker.cc",
    ],
    hdrs = [
        "markers.h",
        "node_state.h",
        "portals.h",
        "replica.h",
        "sessions.h",
        "states.h",
    ],
    deps = [
        "//core/base",
        "//core/nebula",
        "//core/record",
        "//core/value",
        "//replayer",
    ],
)

wiretape_test(
    name = "nebula_test",
    srcs = [
        "client_test.cc",
        "gateway_test.cc",
        "markers_test.cc",
        "mesh_fixture.h",
        "portals_test.cc",
        "worker_test.cc",
    ],
    deps = [
        ":nebula",
        "//core/nebula",
        "//replayer:scripted_replay",
    ],
)
