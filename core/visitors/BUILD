load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "visitors",
    srcs = [
        "inspector.cc",
        "loader.cc",
        "outline.cc",
        "show.cc",
    ],
    hdrs = [
        "inspector.h",
        "loader.h",
        "outline.h",
        "show.h",
    ],
    deps = [
        "//core/base",
        "//core/value",
        "//core/wire",
    ],
)
