load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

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
        "marked_state.cc",
        "replayer.cc",
        "state_model.cc",
    ],
    hdrs = [
        "authority_state.h",
        "faults.h",
        "marked_state.h",
        "replayer.h",
        "state_model.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/protocol",
        "//core/record",
        "//core/value",
    ],
)

wiretape_library(
    name = "scripted_replay",
    testonly = True,
    srcs = ["scripted_replay.cc"],
    hdrs = ["scripted_replay.h"],
    deps = [
        ":replayer",
        "//core/protocol",
        "//core/testing",
        "//core/value",
        "//third_party:gtest",
    ],
)

wiretape_test(
    name = "replayer_test",
    srcs = [
        "faults_test.cc",
        "marked_state_test.cc",
        "replayer_test.cc",
    ],
    deps = [
        ":replayer",
        ":scripted_replay",
        "//core/base",
        "//core/testing",
    ],
)
