load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "beta",
    srcs = ["deframer.cc"],
    hdrs = ["recorder.h"],
    deps = [
        "//core/base",
        "//core/beta",
        "//core/record",
        "//recorder/flows",
    ],
)

wiretape_test(
    name = "beta_test",
    srcs = ["deframer_test.cc"],
    data = ["//corpora:all_files"],
    deps = [
        ":beta",
        "//core/base",
        "//core/beta",
        "//recorder/input:test_traffic",
    ],
)
