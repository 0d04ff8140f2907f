load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "io",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//core/base",
        "//third_party:zlib",
        "//third_party:zstd",
    ],
)
