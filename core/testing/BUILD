load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "testing",
    testonly = True,
    srcs = ["vectors.cc"],
    hdrs = ["vectors.h"],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/value",
    ],
)
