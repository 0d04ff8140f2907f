load("//tools:rules.bzl", "wiretape_binary", "wiretape_library", "wiretape_test")

wiretape_library(
    name = "targets",
    srcs = [
        "codec.cc",
        "diff.cc",
        "live.cc",
        "schema.cc",
        "schema_generator.cc",
        "schema_generator.h",
        "targets.cc",
        "testee.cc",
        "traffic.cc",
        "users_schema.cc",
    ],
    hdrs = ["targets.h"],
    deps = [
        "//conformance/check",
        "//conformance/diff",
        "//conformance/loaded:samples",
        "//conformance/report",
        "//conformance/suite",
        "//core/base",
        "//core/json_lines",
        "//core/names",
        "//core/protocol",
        "//core/record",
        "//core/schema",
        "//core/trace",
        "//core/value",
        "//core/wire",
        "//protocols",
        "//recorder/flows",
        "//recorder/input",
        "//recorder/keys",
        "//recorder/redact",
        "//replayer",
        "//replayer/live",
        "//replayer/testee",
        "//third_party:zstd",
    ],
)

wiretape_library(
    name = "entry",
    srcs = ["fuzzer.cc"],
    deps = [":targets"],
    alwayslink = True,
)

# It needs --config=fuzz.
wiretape_binary(
    name = "fuzzer",
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":entry"],
)

wiretape_test(
    name = "reproducers_test",
    srcs = ["reproducers_test.cc"],
    data = glob(["reproducers/**"]),
    deps = [
        ":targets",
        "//core/io",
    ],
)
