load("//tools:rules.bzl", "wiretape_library")

# The packages that may depend on this layer.
package_group(
    name = "users",
    packages = [
        "//cli/...",
        "//conformance/...",
        "//protocols/...",
        "//replayer/...",
        "//tools/...",
    ],
)

package(default_visibility = [":users"])

wiretape_library(
    name = "replayer",
    srcs = [
        "faults.cc",
        "reference_states.cc",
        "replayer.cc",
    ],
    hdrs = [
        "faults.h",
        "reference_states.h",
        "replayer.h",
    ],
    deps = [
        ":authority_state",
        "//core/base",
        "//core/protocol",
        "//core/record",
        "//core/value",
        "//replayer/bedrock",
        "//replayer/beta",
        "//replayer/java",
        "//replayer/nebula",
    ],
)

wiretape_library(
    name = "authority_state",
    hdrs = ["authority_state.h"],
    deps = [
        "//core/codec",
        "//core/record",
        "//core/value",
    ],
)
