load("//tools:rules.bzl", "wiretape_embed", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_embed(
    name = "layout_files",
    srcs = glob(["layouts/*.wire"]),
    function = "JavaLayouts",
)

wiretape_embed(
    name = "entity_data_files",
    srcs = glob(["entity_data/*.tsv"]),
    function = "JavaEntityData",
)

wiretape_library(
    name = "java",
    srcs = [
        "codec.cc",
        "entity_kinds.cc",
        "meanings.h",
        "packet_fields.cc",
        "plain_text.cc",
        "players.cc",
    ],
    hdrs = [
        "codec.h",
        "entity_kinds.h",
        "packet_fields.h",
        "plain_text.h",
        "players.h",
    ],
    deps = [
        ":entity_data_files",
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
        ":java",
        "//core/base",
        "//core/minecraft:naming",
        "//core/names",
        "//core/value",
    ],
)

wiretape_test(
    name = "java_test",
    srcs = [
        "codec_test.cc",
        "naming_test.cc",
        "packet_fields_test.cc",
    ],
    data = ["//corpora:vectors"],
    deps = [
        ":java",
        ":naming",
        "//core/minecraft:library_vectors",
        "//core/names:named_traffic",
        "//core/testing",
        "//core/value",
    ],
)
