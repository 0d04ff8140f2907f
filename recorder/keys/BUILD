load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "keys",
    srcs = ["decrypt.cc"],
    hdrs = ["decrypt.h"],
    deps = [
        "//core/base",
        "//core/io",
        "//core/record",
        "//recorder/input:recorders",
    ],
)

wiretape_library(
    name = "cipher",
    srcs = ["cipher.cc"],
    hdrs = ["cipher.h"],
    deps = [
        "//core/base",
        "//third_party:openssl",
    ],
)
