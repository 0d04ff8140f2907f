load("//tools:rules.bzl", "wiretape_binary")

wiretape_binary(
    name = "in_memory",
    srcs = [
        "codec_bench.cc",
        "trace_bench.cc",
    ],
    data = ["//corpora:vectors"],
    deps = [
        "//conformance/check",
        "//core/io",
        "//core/json_lines",
        "//core/trace",
        "//core/value",
        "//protocols",
        "//simulator",
        "//third_party:benchmark",
        "//third_party:zstd",
    ],
)

wiretape_binary(
    name = "load",
    srcs = ["load.cc"],
    deps = [
        "//core/base",
        "//core/io",
        "//core/wire",
    ],
)
