load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "minecraft",
    srcs = [
        "entity_fields.cc",
        "java_codings.cc",
        "natives.cc",
    ],
    hdrs = [
        "entity_fields.h",
        "flag_names.h",
        "java_codings.h",
        "natives.h",
        "nbt.h",
        "traits.h",
    ],
    deps = [
        "//core/base",
        "//core/schema",
        "//core/value",
        "//core/wire",
    ],
)
