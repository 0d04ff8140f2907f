load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "base",
    srcs = [
        "bytes.cc",
        "hash.cc",
        "near_miss.cc",
        "text.cc",
        "utf16.cc",
        "workers.cc",
    ],
    hdrs = [
        "arena.h",
        "bytes.h",
        "cut_short.h",
        "embedded_file.h",
        "function_ref.h",
        "hash.h",
        "near_miss.h",
        "palette.h",
        "random.h",
        "recent_map.h",
        "result.h",
        "text.h",
        "utf16.h",
        "version.h",
        "workers.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        "//third_party:robin_map",
        "//third_party:xxhash",
    ],
)

wiretape_test(
    name = "base_test",
    srcs = [
        "base_test.cc",
        "near_miss_test.cc",
        "recent_map_test.cc",
        "workers_test.cc",
    ],
    tags = ["threads"],
    deps = [":base"],
)
