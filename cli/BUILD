load("//tools:rules.bzl", "wiretape_binary", "wiretape_library")

package(default_visibility = ["//visibility:public"])

wiretape_binary(
    name = "wiretape",
    srcs = ["main.cc"],
    deps = [
        "//cli/commands",
        "//protocols",
    ],
)

# The `main` of a wiretape_conformance_test with a `library`.
wiretape_library(
    name = "certify_main",
    srcs = ["certify_main.cc"],
    deps = [
        "//cli/commands:certify",
        "//cli/flags",
        "//protocols",
        "//replayer/testee:implementation",
    ],
    alwayslink = True,
)
