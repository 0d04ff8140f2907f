load("//tools:rules.bzl", "STANDALONE_LINKOPTS", "wiretape_binary", "wiretape_library")

package(default_visibility = ["//visibility:public"])

wiretape_binary(
    name = "wiretape",
    srcs = ["main.cc"],
    linkopts = STANDALONE_LINKOPTS,
    deps = [
        "//cli/commands",
        "//protocols",
    ],
)

# The `main` of a wiretape_conformance_test with a `library`.
wiretape_library(
    name = "certify_main",
    srcs = ["certify_main.cc"],
    linkopts = STANDALONE_LINKOPTS,
    deps = [
        "//cli/commands:certify",
        "//cli/flags",
        "//protocols",
        "//replayer/testee:implementation",
    ],
    alwayslink = True,
)
