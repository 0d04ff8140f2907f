load("//tools:rules.bzl", "wiretape_cli_test")

filegroup(
    name = "harness",
    srcs = glob(
        ["*.py"],
        exclude = ["*_test.py"],
    ),
    visibility = ["//:__subpackages__"],
)

[
    wiretape_cli_test(name = test.removesuffix(".py"))
    for test in glob(["*_test.py"])
]
