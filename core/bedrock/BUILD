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
        "//core/value",
        "//core/wire",
    ],
)

wiretape_test(
    name = "bedrock_test",
    srcs = ["codec_test.cc"],
    data = ["//corpora:vectors"],
    deps = [
        ":bedrock",
        "//core/minecraft:library_vectors",
        "//core/testing",
        "//core/value",
    ],
)
