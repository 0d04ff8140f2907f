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
