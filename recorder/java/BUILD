load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "java",
    srcs = [
        "credentials.cc",
        "decryptor.cc",
        "deframer.cc",
        "frame.cc",
        "framer.cc",
        "packet_ids.h",
        "replay_mod.cc",
    ],
    hdrs = [
        "frame.h",
        "framer.h",
        "recorder.h",
        "replay_mod.h",
    ],
    visibility = [
        "//recorder:users",
        "//replayer/java/live:__pkg__",
    ],
    deps = [
        "//core/base",
        "//core/io",
        "//core/io:zip",
        "//core/java",
        "//core/minecraft",
        "//core/record",
        "//core/value",
        "//core/wire",
        "//recorder/flows",
        "//recorder/keys",
        "//recorder/redact",
    ],
)

wiretape_test(
    name = "java_test",
    srcs = [
        "deframer_test.cc",
        "replay_mod_test.cc",
    ],
    data = ["//corpora:all_files"],
    deps = [
        ":java",
        "//core/base",
        "//core/io",
        "//core/java",
        "//core/record",
        "//core/testing",
        "//recorder/input:test_traffic",
        "//third_party:openssl",
        "//third_party:zlib",
    ],
)
