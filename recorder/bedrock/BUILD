load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "bedrock",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//recorder:users"],
    deps = [
        "//core/bedrock",
        "//recorder:cipher",
        "//recorder:deframer",
        "//recorder:inflate",
        "//recorder:credentials",
        "//third_party:snappy",
    ],
)
