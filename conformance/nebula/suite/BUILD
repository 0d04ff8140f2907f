load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "suite",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//conformance:users"],
    deps = [
        "//conformance/suite:case_builder",
        "//core/nebula",
    ],
)
