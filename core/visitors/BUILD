load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "visitors",
    srcs = [
        "inspector.cc",
        "loader.cc",
        "outline.cc",
        "show.cc",
        "span_path.cc",
    ],
    hdrs = [
        "inspector.h",
        "loader.h",
        "outline.h",
        "show.h",
        "span_path.h",
    ],
    deps = [
        "//core/base",
        "//core/value",
        "//core/wire",
    ],
)

wiretape_test(
    name = "visitors_test",
    srcs = ["visitors_test.cc"],
    deps = [
        ":visitors",
        "//core/testing",
        "//core/value",
        "//core/wire",
    ],
)
