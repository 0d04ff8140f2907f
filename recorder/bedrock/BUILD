load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "bedrock",
    srcs = [
        "batch.cc",
        "batch_reader.cc",
        "credentials.cc",
        "datagram_ledger.cc",
        "decryptor.cc",
        "deframer.cc",
        "pong.cc",
        "raknet.cc",
        "raknet_stream.cc",
        "recognize.cc",
        "seen_numbers.cc",
    ],
    hdrs = [
        "batch.h",
        "batch_reader.h",
        "datagram_ledger.h",
        "raknet.h",
        "raknet_stream.h",
        "recorder.h",
        "seen_numbers.h",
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
