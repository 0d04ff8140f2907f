load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "loaded",
    srcs = [
        "codec.cc",
        "facts.cc",
        "mentions.cc",
        "schema_file.cc",
    ],
    hdrs = [
        "codec.h",
        "facts.h",
        "mentions.h",
        "schema_file.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/protocol",
        "//core/record",
        "//core/schema",
    ],
)

wiretape_library(
    name = "test_schema",
    testonly = True,
    srcs = [
        "test_schema.cc",
    ],
    hdrs = [
        "test_schema.h",
    ],
    deps = [":loaded"],
)

wiretape_test(
    name = "loaded_test",
    srcs = [
        "codec_test.cc",
        "mistakes_test.cc",
        "nebula_spawn_test.cc",
    ],
    data = [
        "testdata/nebula_spawn.wire",
        "//:manual",
        "//corpora:vectors",
    ],
    deps = [
        ":loaded",
        ":test_schema",
        "//core/io",
        "//core/nebula",
        "//core/testing",
    ],
)
