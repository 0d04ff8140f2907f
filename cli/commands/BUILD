load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "commands",
    srcs = glob(["*.cc"]),
    visibility = ["//cli:__pkg__"],
    deps = [
        "//cli:lock_step_flags",
        "//cli:policy_flags",
        "//cli:quantity_flags",
        "//cli:selection_flags",
        "//cli:stop_signal",
        "//cli:story",
        "//cli:trace_output",
        "//cli:traffic",
        "//conformance:check_report",
        "//conformance:expectation",
        "//conformance:minimize",
        "//conformance:slice",
        "//conformance/report:incident",
        "//conformance/report:page",
        "//conformance/suite:certificate",
        "//core/wire:outline",
        "//recorder/merge",
        "//recorder/proxy",
        "//recorder/redact:redactor",
        "//replayer/nebula/simulator",
    ],
)
