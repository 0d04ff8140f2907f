load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

# The packages that may depend on this layer.
package_group(
    name = "users",
    packages = [
        "//cli/...",
        "//protocols/...",
        "//recorder/...",
        "//tools/...",
    ],
)

package(default_visibility = [":users"])

wiretape_library(
    name = "recording",
    srcs = ["recording.cc"],
    hdrs = ["recording.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//core/base",
        "//core/loaded",
        "//core/protocol",
        "//protocols",
        "//recorder/live",
    ],
)

wiretape_test(
    name = "recorder_test",
    srcs = ["recording_test.cc"],
    tags = ["threads"],
    deps = [
        ":recording",
        "//core/base",
        "//core/io",
        "//core/trace",
    ],
)
