load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

# From text to syntax.
wiretape_library(
    name = "schema",
    srcs = [
        "lexer.cc",
        "parser.cc",
        "schema.cc",
    ],
    hdrs = [
        "lexer.h",
        "mistake.h",
        "parser.h",
        "schema.h",
    ],
    deps = [
        ":node",
        "//core/base",
        "//core/trace:record",
    ],
)

wiretape_library(
    name = "node",
    srcs = [
        "integers.cc",
        "node.cc",
    ],
    hdrs = [
        "integers.h",
        "native.h",
        "node.h",
        "slot.h",
        "syntax.h",
    ],
    deps = ["//core/wire"],
)

# From syntax to nodes.
wiretape_library(
    name = "compiler",
    srcs = [
        "compiler.cc",
        "node_builder.cc",
        "references.cc",
        "type_compiler.cc",
        "type_compiler_match.cc",
    ],
    hdrs = [
        "compiler.h",
        "node_builder.h",
        "patches.h",
        "program.h",
        "references.h",
        "type_compiler.h",
    ],
    deps = [
        ":node",
        ":schema",
    ],
)

# From nodes and bytes to slots, and back.
wiretape_library(
    name = "walker",
    srcs = [
        "leaf_codings.cc",
        "walker.cc",
    ],
    hdrs = [
        "leaf_codings.h",
        "walker.h",
    ],
    deps = [
        ":node",
        "//core/wire",
    ],
)

wiretape_library(
    name = "fields",
    deps = [
        ":walker",
        "//core:codec",
    ],
)

wiretape_library(
    name = "schema_codec",
    srcs = [
        "schema_codec.cc",
        "summary.cc",
    ],
    hdrs = [
        "schema_codec.h",
        "summary.h",
    ],
    deps = [
        ":compiler",
        ":fields",
        "//core:codec",
    ],
)

wiretape_test(
    name = "schema_test",
    data = ["//:manual"],
    deps = [
        ":compiler",
        "//core/io",
    ],
)

wiretape_test(
    name = "schema_codec_test",
    deps = [
        ":schema_codec",
        "//core/testing",
    ],
)
