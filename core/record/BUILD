load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "record",
    srcs = [
        "record.cc",
        "totals.cc",
    ],
    hdrs = [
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
