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
        "meanings.h",
        "names.cc",
        "players.cc",
    ],
    hdrs = [
        "actor_data.h",
        "codec.h",
        "codings.h",
        "key_types.h",
        "names.h",
        "players.h",
        "spawn_packets.h",
        "structures.h",
        "update_packets.h",
    ],
    deps = [
        ":layout_files",
        "//core/base",
        "//core/codec",
        "//core/minecraft",
        "//core/schema",
        "//core/wire",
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
        ":bedrock",
        "//core/base",
        "//core/minecraft:naming",
        "//core/names",
    ],
)

wiretape_test(
    name = "bedrock_test",
    srcs = [
        "codec_test.cc",
        "naming_test.cc",
    ],
    data = ["//corpora:vectors"],
    deps = [
        ":bedrock",
        ":naming",
        "//core/minecraft:library_vectors",
        "//core/names:named_traffic",
        "//core/testing",
        "//core/value",
    ],
)
