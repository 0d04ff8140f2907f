load("//tools:rules.bzl", "wiretape_library")

wiretape_library(
    name = "proxy",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//recorder:users"],
    deps = [
        "//recorder/live:feeds",
        "//third_party:asio",
    ],
)
