load("//tools:rules.bzl", "wiretape_cli_test")

filegroup(
    name = "harness",
    srcs = glob(
        ["*.py"],
        exclude = ["*_test.py"],
    ),
    visibility = ["//:__subpackages__"],
)

DATA = {
    "bazelw_test.py": [
        "//:wrapper",
        "//tools:setup",
    ],
    "diff_test.py": ["//tools:run_trace_test.sh"],
    "docs_test.py": [
        "//:manual",
        "//examples:files",
        "//testees/python:files",
        "//tools:reference_docs.py",
    ],
    "redis_test.py": ["//examples:files"],
    "schema_test.py": [
        "//examples:files",
        "//tools:run_compat_test.sh",
    ],
    "shards_test.py": ["//examples:files"],
    "threads_test.py": ["//examples:files"],
    "unchecked_test.py": ["//tools:run_conformance_test.sh"],
}

TAGS = {
    "record_disk_test.py": ["threads"],
    "scale_test.py": ["threads"],
    # The sandbox takes away the right to capture.
    "record_interface_test.py": [
        "no-sandbox",
        "threads",
    ],
    "record_production_test.py": ["threads"],
    "record_proxy_test.py": ["threads"],
    "redis_test.py": ["no-sandbox"],
    "threads_test.py": ["threads"],
}

[
    wiretape_cli_test(
        name = test.removesuffix(".py"),
        data = DATA.get(test, []),
        tags = TAGS.get(test, []),
    )
    for test in glob(["*_test.py"])
]
