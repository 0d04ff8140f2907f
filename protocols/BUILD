load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

# The packages that may depend on this layer.
package_group(
    name = "users",
    packages = [
        "//cli/...",
        "//protocols/...",
        "//recorder",
        "//tools/...",
    ],
)

package(default_visibility = [":users"])

wiretape_library(
    name = "protocols",
    srcs = [
        "built_in.cc",
        "schema_loader.cc",
    ],
    hdrs = [
        "built_in.h",
        "schema_loader.h",
    ],
    deps = [
        "//conformance/bedrock",
        "//conformance/beta",
        "//conformance/java",
        "//conformance/loaded",
        "//conformance/loaded:suite",
        "//conformance/minecraft/suite",
        "//conformance/nebula",
        "//conformance/nebula/suite",
        "//core/base",
        "//core/bedrock",
        "//core/bedrock:naming",
        "//core/beta",
        "//core/beta:naming",
        "//core/java",
        "//core/java:naming",
        "//core/loaded",
        "//core/nebula",
        "//core/nebula:game_layouts",
        "//core/nebula:naming",
        "//core/protocol",
        "//recorder/bedrock",
        "//recorder/beta",
        "//recorder/java",
        "//recorder/loaded",
        "//recorder/nebula",
        "//replayer/bedrock",
        "//replayer/beta",
        "//replayer/beta/live",
        "//replayer/java",
        "//replayer/java/live",
        "//replayer/live",
        "//replayer/loaded",
        "//replayer/nebula",
    ],
)

wiretape_test(
    name = "protocols_test",
    size = "medium",
    srcs = [
        "codecs_test.cc",
        "neighbours_test.cc",
        "players_test.cc",
        "redaction_test.cc",
        "schema_loader_test.cc",
    ],
    data = ["//corpora:vectors"],
    deps = [
        ":protocols",
        "//conformance/suite",
        "//core/codec",
        "//core/protocol",
        "//core/testing",
        "//core/trace",
        "//core/value",
        "//recorder/flows:test_capture",
        "//recorder/redact",
    ],
)

wiretape_test(
    name = "captures_test",
    size = "medium",
    srcs = ["captures_test.cc"],
    data = ["//corpora:all_files"],
    shard_count = 2,
    deps = [
        ":protocols",
        "//core/base",
        "//core/io",
        "//recorder/capture",
        "//recorder/input:test_traffic",
        "//recorder/network",
        "//recorder/network:test_packets",
    ],
)
