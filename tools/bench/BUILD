load("//tools:rules.bzl", "wiretape_binary")

wiretape_binary(
    name = "in_memory",
    srcs = [
        "codec_bench.cc",
        "trace_bench.cc",
    ],
    data = ["//corpora:vectors"],
    deps = [
        "//conformance:checker",
        "//core/trace",
        "//core/trace:json_lines",
        "//replayer/nebula/simulator",
        "//third_party:benchmark",
        "//third_party:zstd",
    ],
)

wiretape_binary(
    name = "load",
    deps = [
        "//core/io",
        "//core/wire",
    ],
)
