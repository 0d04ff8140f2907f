load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "network",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//recorder:users"],
    deps = ["//core/trace:record"],
)
