load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "value",
    srcs = [
        "difference.cc",
        "json.cc",
        "spelling.cc",
        "summary.cc",
        "value.cc",
    ],
    hdrs = [
        "arena.h",
        "difference.h",
        "field_path.h",
        "json.h",
        "spelling.h",
        "summary.h",
        "value.h",
    ],
    deps = [
        "//core/base",
        "//third_party:nlohmann_json",
    ],
)

wiretape_library(
    name = "wire",
    srcs = [
        "byte_reader.cc",
        "inspector.cc",
        "loader.cc",
        "show.cc",
    ],
    hdrs = [
        "byte_reader.h",
        "byte_writer.h",
        "codings.h",
        "describe.h",
        "half.h",
        "inspector.h",
        "layout.h",
        "loader.h",
        "reader.h",
        "show.h",
        "visitor.h",
        "writer.h",
    ],
    deps = [":value"],
)

wiretape_library(
    name = "outline",
    deps = [":wire"],
)

wiretape_test(
    name = "wire_test",
    deps = [":wire"],
)
