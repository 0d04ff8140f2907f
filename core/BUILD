load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "codec",
    hdrs = [
        "codec.h",
        "message.h",
    ],
    deps = ["//core/wire"],
)

wiretape_library(
    name = "codecs",
    deps = [
        ":codec",
        "//core/bedrock",
        "//core/beta",
        "//core/java",
        "//core/nebula",
    ],
)

wiretape_library(
    name = "record_decoder",
    deps = [
        ":codecs",
        "//core/trace:record",
    ],
)

wiretape_library(name = "version")

wiretape_library(
    name = "selection",
    deps = [
        ":codecs",
        "//core/trace:record",
    ],
)

wiretape_test(
    name = "codecs_test",
    data = ["//corpora:vectors"],
    deps = [
        ":codecs",
        "//core/testing",
    ],
)
