load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "bedrock",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:__subpackages__"],
    deps = ["//core/minecraft"],
)
