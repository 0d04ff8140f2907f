load("//tools:rules.bzl", "wiretape_binary")

wiretape_binary(
    name = "bench",
    srcs = ["benchmarks.cc"],
    data = ["//corpora:vectors"],
    deps = [
        "//conformance:checker",
        "//core/trace",
        "//replayer/nebula/simulator",
        "//third_party:benchmark",
        "//third_party:zstd",
    ],
)
