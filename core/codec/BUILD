load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "codec",
    srcs = [
        "catalog.cc",
        "codec.cc",
        "decoded_fields.cc",
        "entity_id.cc",
        "inspection.cc",
        "message.cc",
    ],
    hdrs = [
        "catalog.h",
        "codec.h",
        "decoded_fields.h",
        "entity_id.h",
        "inspection.h",
        "meaning.h",
        "message.h",
        "player_mention.h",
    ],
    deps = [
        "//core/base",
        "//core/value",
        "//core/visitors",
        "//core/wire",
    ],
)

wiretape_test(
    name = "codec_test",
    srcs = ["codec_test.cc"],
    deps = [
        ":codec",
        "//core/testing",
        "//core/wire",
    ],
)
