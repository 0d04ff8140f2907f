load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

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

wiretape_test(
    name = "keys_test",
    srcs = [
        "cipher_test.cc",
        "decrypt_test.cc",
    ],
    deps = [
        ":keys",
        "//core/base",
        "//core/io",
        "//core/record",
        "//core/testing",
        "//recorder/flows",
    ],
)
