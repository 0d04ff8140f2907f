load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "redact",
    srcs = [
        "credentials.cc",
        "pseudonyms.cc",
        "redactor.cc",
        "scrubber.cc",
    ],
    hdrs = [
        "credentials.h",
        "pseudonyms.h",
        "redactor.h",
        "scrubber.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/protocol",
        "//core/record",
        "//core/wire",
        "//recorder/flows",
    ],
)
