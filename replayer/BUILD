load("//tools:rules.bzl", "wiretape_library")

package_group(
    name = "users",
    packages = [
        "//cli/...",
        "//conformance/...",
        "//replayer/...",
        "//tools/...",
    ],
)

package(default_visibility = [":users"])

wiretape_library(
    name = "authority_state",
    deps = [
        "//core:codec",
        "//core/trace:record",
    ],
)

wiretape_library(
    name = "reference_states",
    deps = [
        ":authority_state",
        "//replayer/bedrock",
        "//replayer/beta",
        "//replayer/java",
        "//replayer/nebula:states",
    ],
)

wiretape_library(
    name = "replayer",
    deps = [
        ":reference_states",
        "//core:record_decoder",
    ],
)

wiretape_library(
    name = "lock_step",
    deps = [
        ":replayer",
        "//replayer/testee",
    ],
)

wiretape_library(
    name = "faults",
    deps = ["//core/trace:record"],
)
