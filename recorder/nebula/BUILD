load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "nebula",
    srcs = [
        "credentials.cc",
        "deframer.cc",
        "link_namer.cc",
        "litenetlib.cc",
        "recognize.cc",
        "redact.cc",
        "reliable_channel.cc",
    ],
    hdrs = [
        "link_namer.h",
        "litenetlib.h",
        "recorder.h",
        "reliable_channel.h",
    ],
    deps = [
        "//core/base",
        "//core/nebula",
        "//core/record",
        "//core/wire",
        "//recorder/flows",
        "//recorder/redact",
    ],
)
