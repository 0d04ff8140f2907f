load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "keys",
    srcs = [
        "cipher.cc",
        "decrypt.cc",
    ],
    hdrs = [
        "cipher.h",
        "decrypt.h",
        "decryptor.h",
    ],
    deps = [
        "//core/base",
        "//core/io",
        "//core/protocol",
        "//core/record",
        "//recorder/flows",
        "//third_party:openssl",
    ],
)
