load("//tools:rules.bzl", "wiretape_binary", "wiretape_library", "wiretape_test")

wiretape_library(
    name = "targets",
    srcs = [
        "codec.cc",
        "schema.cc",
        "targets.cc",
        "testee.cc",
        "traffic.cc",
    ],
    deps = [
        "//conformance:checker",
        "//conformance/suite:certificate",
        "//core/schema:schema_codec",
        "//recorder:open_traffic",
        "//recorder/redact:redactor",
        "//replayer",
    ],
)

wiretape_library(
    name = "entry",
    srcs = ["fuzzer.cc"],
    hdrs = [],
    deps = [":targets"],
    alwayslink = True,
)

# It needs --config=fuzz.
wiretape_binary(
    name = "fuzzer",
    srcs = [],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":entry"],
)

wiretape_test(
    name = "reproducers_test",
    data = glob(["reproducers/**"]),
    deps = [":targets"],
)
