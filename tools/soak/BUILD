load("//tools:rules.bzl", "wiretape_test")

[
    wiretape_test(
        name = name,
        size = size,
        srcs = ["mesh_test.cc"],
        env = {"WIRETAPE_SEEDS": seeds},
        shard_count = 2,
        tags = tags,
        deps = [
            "//conformance/check",
            "//conformance/reduce",
            "//core/base",
            "//protocols",
            "//recorder/merge",
            "//simulator",
        ],
    )
    for name, seeds, size, tags in [
        ("mesh_test", "4", "medium", []),
        (
            "thousand_seeds",
            "1000",
            "enormous",
            ["manual"],
        ),
    ]
]
