load("//tools:rules.bzl", "wiretape_cli_test")

filegroup(
    name = "harness",
    srcs = glob(
        ["*.py"],
        exclude = ["*_test.py"],
    ),
    visibility = ["//:__subpackages__"],
)

DATA = {"docs_test.py": [
    "//:docs/messages.md",
    "//:docs/rules.md",
    "//tools:reference_docs.py",
]}

[
    wiretape_cli_test(
        name = test.removesuffix(".py"),
        data = DATA.get(test, []),
    )
    for test in glob(["*_test.py"])
]
