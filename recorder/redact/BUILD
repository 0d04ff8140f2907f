load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "redact",
    srcs = ["redactor.cc"],
    hdrs = ["redactor.h"],
    deps = [
        ":scrubber",
        "//core/base",
        "//core/protocol",
        "//core/record",
        "//recorder/input",
        "//recorder/input:recorders",
    ],
)

wiretape_library(
    name = "scrubber",
    srcs = [
        "credentials.cc",
        "pseudonyms.cc",
        "scrubber.cc",
    ],
    hdrs = [
        "credentials.h",
        "pseudonyms.h",
        "scrubber.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/record",
        "//core/wire",
    ],
)
