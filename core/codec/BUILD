load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "codec",
    srcs = [
        "codec.cc",
        "entity_id.cc",
        "message.cc",
    ],
    hdrs = [
        "codec.h",
        "entity_id.h",
        "message.h",
    ],
    deps = [
        "//core/base",
        "//core/value",
        "//core/visitors",
        "//core/wire",
    ],
)
