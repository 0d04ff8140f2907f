load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "merge",
    srcs = [
        "merge.cc",
        "survey.cc",
    ],
    hdrs = [
        "merge.h",
        "survey.h",
    ],
    deps = [
        "//core/base",
        "//core/record",
    ],
)
