load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "schema",
    srcs = [
        "compiler.cc",
        "fields.cc",
        "integers.cc",
        "leaf_codings.cc",
        "lexer.cc",
        "node.cc",
        "node_builder.cc",
        "parser.cc",
        "references.cc",
        "schema.cc",
        "schema_codec.cc",
        "summary.cc",
        "type_compiler.cc",
        "type_compiler_match.cc",
        "walker.cc",
    ],
    hdrs = [
        "compiler.h",
        "fields.h",
        "integers.h",
        "leaf_codings.h",
        "lexer.h",
        "mistake.h",
        "native.h",
        "node.h",
        "node_builder.h",
        "parser.h",
        "patches.h",
        "program.h",
        "references.h",
        "schema.h",
        "schema_codec.h",
        "slot.h",
        "summary.h",
        "syntax.h",
        "type_compiler.h",
        "walker.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/record",
        "//core/value",
        "//core/visitors",
        "//core/wire",
    ],
)

wiretape_test(
    name = "schema_test",
    srcs = [
        "schema_codec_test.cc",
        "schema_test.cc",
    ],
    data = ["//:manual"],
    deps = [
        ":schema",
        "//core/io",
        "//core/testing",
    ],
)
