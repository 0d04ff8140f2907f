load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "bedrock",
    srcs = [
        "batch.cc",
        "credentials.cc",
        "decryptor.cc",
        "deframer.cc",
        "pong.cc",
        "raknet.cc",
        "raknet_stream.cc",
    ],
    hdrs = [
        "batch.h",
        "raknet.h",
        "raknet_stream.h",
        "recorder.h",
    ],
    deps = [
        "//core/base",
        "//core/bedrock",
        "//core/record",
        "//core/wire",
        "//recorder/flows",
        "//recorder/keys",
        "//recorder/redact",
        "//third_party:openssl",
        "//third_party:snappy",
    ],
)
