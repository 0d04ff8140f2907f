load("//tools:rules.bzl", "wiretape_embed", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_embed(
    name = "layout_files",
    srcs = glob(["layouts/*.wire"]),
    function = "BedrockLayouts",
)

wiretape_library(
    name = "bedrock",
    srcs = [
        "codec.cc",
        "key_types.cc",
        "names.cc",
    ],
    hdrs = glob(["*.h"]),
    deps = [
        ":layout_files",
        "//core/minecraft",
        "//core/schema:schema_codec",
    ],
)

wiretape_test(
    name = "codec_test",
    deps = [
        ":bedrock",
        "//core/testing",
    ],
)
