load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "io",
    srcs = [
        "decompress.cc",
        "input.cc",
        "line_reader.cc",
        "output.cc",
        "socket.cc",
    ],
    hdrs = [
        "byte_source.h",
        "clock.h",
        "decompress.h",
        "descriptor.h",
        "input.h",
        "line_reader.h",
        "output.h",
        "socket.h",
    ],
    deps = [
        "//core/base",
        "//third_party:zlib",
        "//third_party:zstd",
    ],
)

wiretape_library(
    name = "zip",
    srcs = ["zip.cc"],
    hdrs = ["zip.h"],
    deps = [
        ":io",
        "//core/base",
        "//third_party:minizip",
    ],
)

wiretape_test(
    name = "io_test",
    srcs = [
        "input_test.cc",
        "output_test.cc",
        "socket_test.cc",
    ],
    deps = [
        ":io",
        ":zip",
    ],
)
