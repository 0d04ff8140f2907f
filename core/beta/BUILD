load("//tools:rules.bzl", "wiretape_embed", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_embed(
    name = "layout_files",
    srcs = glob(["layouts/*.wire"]),
    function = "BetaLayouts",
)

wiretape_library(
    name = "beta",
    srcs = [
        "codec.cc",
        "meanings.h",
        "packet_fields.cc",
    ],
    hdrs = [
        "codec.h",
        "packet_fields.h",
    ],
    deps = [
        ":layout_files",
        "//core/base",
        "//core/codec",
        "//core/minecraft",
        "//core/schema",
        "//core/value",
    ],
)

wiretape_library(
    name = "naming",
    srcs = [
        "naming.cc",
    ],
    hdrs = [
        "naming.h",
    ],
    deps = [
        ":beta",
        "//core/minecraft:naming",
        "//core/names",
    ],
)

wiretape_test(
    name = "beta_test",
    srcs = [
        "codec_test.cc",
        "naming_test.cc",
    ],
    data = ["//corpora:vectors"],
    deps = [
        ":beta",
        ":naming",
        "//core/minecraft:library_vectors",
        "//core/names:named_traffic",
        "//core/testing",
    ],
)
