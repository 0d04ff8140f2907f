load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "merge",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//recorder:users"],
    deps = ["//core/trace:record"],
)
