load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "wire",
    srcs = ["byte_reader.cc"],
    hdrs = [
        "bit_order.h",
        "byte_reader.h",
        "byte_writer.h",
        "codings.h",
        "describe.h",
        "half.h",
        "layout.h",
        "layout_of.h",
        "leaf_numbers.h",
        "reader.h",
        "visitor.h",
        "writer.h",
    ],
    deps = [
        "//core/base",
        "//core/value",
    ],
)

# Only the published path of a header.
wiretape_library(
    name = "value",
    hdrs = ["value.h"],
    deps = ["//core/value"],
)

wiretape_test(
    name = "wire_test",
    srcs = ["wire_test.cc"],
    deps = [":wire"],
)
