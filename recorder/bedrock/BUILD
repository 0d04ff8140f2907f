load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "bedrock",
    srcs = [
        "batch.cc",
        "batch_reader.cc",
        "credentials.cc",
        "decryptor.cc",
        "deframer.cc",
        "pong.cc",
        "recognize.cc",
    ],
    hdrs = [
        "batch.h",
        "batch_reader.h",
        "recorder.h",
    ],
    deps = [
        "//core/base",
        "//core/bedrock",
        "//core/record",
        "//core/wire",
        "//recorder/flows",
        "//recorder/keys",
        "//recorder/raknet",
        "//recorder/redact",
        "//third_party:openssl",
        "//third_party:snappy",
    ],
)

wiretape_test(
    name = "bedrock_test",
    srcs = [
        "deframer_test.cc",
    ],
    data = ["//corpora:all_files"],
    deps = [
        ":bedrock",
        "//core/base",
        "//core/bedrock",
        "//core/record",
        "//core/testing",
        "//recorder/input:test_traffic",
        "//recorder/raknet:test_raknet",
    ],
)
