load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "commands",
    srcs = glob(["*.cc"]),
    visibility = ["//cli:__pkg__"],
    deps = [
        "//cli:policy_flags",
        "//cli:selection_flags",
        "//cli:story",
        "//cli:trace_output",
        "//cli:traffic",
        "//conformance:check_report",
        "//conformance:expectation",
        "//conformance:minimize",
        "//conformance:slice",
        "//core/wire:outline",
        "//recorder/merge",
        "//replayer/nebula/simulator",
    ],
)
