load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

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

wiretape_library(
    name = "test_raknet",
    testonly = True,
    srcs = ["test_raknet.cc"],
    hdrs = ["test_raknet.h"],
    deps = [
        "//core/base",
        "//recorder/network:test_packets",
    ],
)

wiretape_test(
    name = "bedrock_test",
    srcs = [
        "deframer_test.cc",
        "raknet_stream_test.cc",
    ],
    data = ["//corpora:all_files"],
    deps = [
        ":bedrock",
        ":test_raknet",
        "//core/base",
        "//core/bedrock",
        "//core/record",
        "//core/testing",
        "//recorder/input:test_traffic",
    ],
)
