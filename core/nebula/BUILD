load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "nebula",
    srcs = [
        "blobs.cc",
        "codec.cc",
        "codings.cc",
        "protocol.cc",
        "rotation.cc",
    ],
    hdrs = [
        "blobs.h",
        "codec.h",
        "codings.h",
        "entity_epoch.h",
        "entity_messages.h",
        "messages.h",
        "protocol.h",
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
        "//core/value",
        "//core/wire",
    ],
)

wiretape_test(
    name = "nebula_test",
    srcs = [
        "codec_test.cc",
        "messages_test.cc",
    ],
    data = ["//corpora:vectors"],
    deps = [
        ":nebula",
        "//core/testing",
    ],
)
