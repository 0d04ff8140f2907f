load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "minecraft",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:__subpackages__"],
    deps = ["//core:codec"],
)
