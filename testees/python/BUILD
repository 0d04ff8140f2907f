load("//:defs.bzl", "wiretape_conformance_test")

wiretape_conformance_test(
    name = "python_testee",
    size = "small",
    data = glob(["*.py"]),
    testee = "testee.py",
)

filegroup(
    name = "files",
    srcs = glob(["*.py"]),
    visibility = ["//cli/tests:__pkg__"],
)
