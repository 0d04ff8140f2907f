load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

# The packages that may depend on this layer.
package_group(
    name = "users",
    packages = [
        "//cli/...",
        "//conformance/diff",
        "//simulator/...",
        "//tools/...",
    ],
)

package(default_visibility = [":users"])

wiretape_library(
    name = "simulator",
    srcs = [
        "actor.cc",
        "client.cc",
        "connected_client.cc",
        "far_relay.cc",
        "gateway.cc",
        "network.cc",
        "portal_keeper.cc",
        "simulator.cc",
        "worker.cc",
    ],
    hdrs = [
        "actor.h",
        "connected_client.h",
        "far_relay.h",
        "network.h",
        "portal_keeper.h",
        "simulator.h",
        "world.h",
    ],
    deps = [
        "//core/base",
        "//core/nebula",
        "//core/record",
    ],
)

wiretape_test(
    name = "simulator_test",
    srcs = ["simulator_test.cc"],
    deps = [
        ":simulator",
        "//core/nebula",
    ],
)
