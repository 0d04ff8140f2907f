load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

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
        "java_codings.h",
        "natives.h",
        "nbt.h",
        "players.h",
        "traits.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/schema",
        "//core/value",
        "//core/wire",
    ],
)

wiretape_library(
    name = "library_vectors",
    testonly = True,
    srcs = ["library_vectors.cc"],
    hdrs = ["library_vectors.h"],
    deps = [
        "//core/codec",
        "//core/testing",
        "//core/value",
        "//third_party:gtest",
    ],
)

wiretape_library(
    name = "naming",
    srcs = [
        "naming.cc",
    ],
    hdrs = [
        "naming.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/names",
        "//core/value",
    ],
)

wiretape_test(
    name = "minecraft_test",
    srcs = ["minecraft_test.cc"],
    deps = [
        ":minecraft",
        "//core/schema",
        "//core/testing",
    ],
)
