load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "protocol",
    srcs = [
        "codecs.cc",
        "selection.cc",
    ],
    hdrs = [
        "codecs.h",
        "record_decoder.h",
        "selection.h",
    ],
    deps = [
        "//core/base",
        "//core/bedrock",
        "//core/beta",
        "//core/codec",
        "//core/java",
        "//core/nebula",
        "//core/record",
    ],
)

wiretape_test(
    name = "protocol_test",
    srcs = ["codecs_test.cc"],
    data = ["//corpora:vectors"],
    deps = [
        ":protocol",
        "//core/testing",
    ],
)
