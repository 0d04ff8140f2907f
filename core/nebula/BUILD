load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

wiretape_library(
    name = "nebula",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//:__subpackages__"],
    deps = ["//core:codec"],
)

wiretape_test(
    name = "codec_test",
    data = ["//corpora:vectors"],
    deps = [
        ":nebula",
        "//core/testing",
    ],
)
