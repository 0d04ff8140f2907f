load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "protocol",
    srcs = [
        "protocol_list.cc",
        "selection.cc",
    ],
    hdrs = [
        "protocol_list.h",
        "record_decoder.h",
        "selection.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/record",
    ],
)
