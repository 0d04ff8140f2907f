load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "bedrock",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//recorder:users"],
    deps = [
        "//core/bedrock",
        "//recorder:cipher",
        "//recorder:credentials",
        "//recorder:deframer",
        "//recorder:inflate",
        "//third_party:snappy",
    ],
)
