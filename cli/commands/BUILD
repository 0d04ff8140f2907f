load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "commands",
    srcs = glob(["*.cc"]),
    visibility = ["//cli:__pkg__"],
    deps = [
        "//cli:policy_flags",
        "//cli:story",
        "//cli:trace_output",
        "//cli:traffic",
        "//conformance:check_report",
        "//core/wire:outline",
    ],
)
