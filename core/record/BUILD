load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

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
        "part_words.h",
        "record.h",
        "record_source.h",
        "reopen.h",
        "totals.h",
        "undated_loss.h",
    ],
    deps = [
        "//core/base",
        "//core/wire",
    ],
)

wiretape_test(
    name = "record_test",
    srcs = ["record_test.cc"],
    deps = [":record"],
)
