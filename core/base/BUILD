load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "base",
    srcs = [
        "bytes.cc",
        "hash.cc",
        "text.cc",
    ],
    hdrs = glob(["*.h"]),
    deps = ["//third_party:xxhash"],
)

wiretape_test(
    name = "base_test",
    deps = [":base"],
)
