load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "record",
    srcs = [
        "filters.cc",
        "record.cc",
        "totals.cc",
    ],
    hdrs = [
        "filters.h",
        "link_editor.h",
        "record.h",
        "record_source.h",
        "reopen.h",
        "totals.h",
    ],
    deps = [
        "//core/base",
        "//core/wire",
    ],
)
