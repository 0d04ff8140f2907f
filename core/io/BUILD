load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "io",
    srcs = glob(
        ["*.cc"],
        exclude = ["zip*"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["zip*"],
    ),
    deps = [
        "//core/base",
        "//third_party:zlib",
        "//third_party:zstd",
    ],
)

wiretape_library(
    name = "zip",
    deps = [
        ":io",
        "//third_party:minizip",
    ],
)
