load("//tools:rules.bzl", "wiretape_embed", "wiretape_library")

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
        "packet_fields.cc",
    ],
    hdrs = [
        "codec.h",
        "packet_fields.h",
    ],
    deps = [
        ":layout_files",
        "//core/minecraft",
        "//core/schema",
    ],
)
