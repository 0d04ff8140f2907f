load("//tools:rules.bzl", "wiretape_library")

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
        ":codec",
        "//core/trace:record",
    ],
)
