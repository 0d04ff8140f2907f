load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

wiretape_library(
    name = "recordings",
    srcs = ["recordings.cc"],
    hdrs = ["recordings.h"],
    visibility = ["//tools:__subpackages__"],
    deps = [
        "//core/base",
        "//core/record",
        "//recorder/merge",
        "//simulator",
    ],
)

[
    wiretape_test(
        name = name,
        size = size,
        srcs = ["mesh_test.cc"],
        env = {"WIRETAPE_SEEDS": seeds},
        shard_count = 2,
        tags = tags,
        deps = [
            ":recordings",
            "//conformance/check",
            "//conformance/reduce",
            "//core/base",
            "//protocols",
        ],
    )
    for name, seeds, size, tags in [
        (
            "mesh_test",
            "4",
            "medium",
            ["long"],
        ),
        (
            "thousand_seeds",
            "1000",
            "enormous",
            ["manual"],
        ),
    ]
]
