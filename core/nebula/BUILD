load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "nebula",
    srcs = [
        "blobs.cc",
        "codec.cc",
        "codings.cc",
        "delivery.cc",
        "far_messages.cc",
        "layout_printer.cc",
        "meanings.h",
        "players.cc",
        "protocol.cc",
        "rotation.cc",
    ],
    hdrs = [
        "blobs.h",
        "codec.h",
        "codings.h",
        "conditions.h",
        "delivery.h",
        "entity_epoch.h",
        "entity_messages.h",
        "far_messages.h",
        "layout_printer.h",
        "messages.h",
        "players.h",
        "portal_messages.h",
        "protocol.h",
        "request_messages.h",
        "rotation.h",
        "session_messages.h",
        "spawn.h",
        "state_batch.h",
        "token_claims.h",
        "transfer.h",
        "world_messages.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/record",
        "//core/value",
        "//core/wire",
    ],
)

wiretape_library(
    name = "game_layouts",
    srcs = [
        "game_layouts.cc",
    ],
    hdrs = [
        "game_layouts.h",
    ],
    deps = [
        ":nebula",
        "//core/base",
        "//core/protocol",
        "//core/schema",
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
        ":nebula",
        "//core/names",
        "//core/protocol",
        "//core/value",
    ],
)

wiretape_test(
    name = "nebula_test",
    srcs = [
        "codec_test.cc",
        "game_layouts_test.cc",
        "messages_test.cc",
        "naming_test.cc",
    ],
    data = ["//corpora:vectors"],
    deps = [
        ":game_layouts",
        ":naming",
        ":nebula",
        "//core/names:named_traffic",
        "//core/testing",
    ],
)
