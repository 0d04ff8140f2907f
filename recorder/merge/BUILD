load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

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

wiretape_test(
    name = "merge_test",
    srcs = ["merge_test.cc"],
    deps = [
        ":merge",
        "//core/base",
        "//core/record",
    ],
)
