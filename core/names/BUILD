load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "names",
    srcs = [
        "directory.cc",
        "explanation.cc",
        "identity.cc",
        "kinds.cc",
        "message_text.cc",
        "naming.cc",
        "roster.cc",
    ],
    hdrs = [
        "directory.h",
        "explanation.h",
        "identity.h",
        "kinds.h",
        "message_text.h",
        "naming.h",
        "roster.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/protocol",
        "//core/record",
        "//core/value",
    ],
)

wiretape_library(
    name = "named_traffic",
    testonly = True,
    hdrs = [
        "named_traffic.h",
    ],
    deps = [
        ":names",
        "//core/protocol",
        "//core/testing",
    ],
)

wiretape_test(
    name = "names_test",
    srcs = [
        "names_test.cc",
    ],
    deps = [
        ":named_traffic",
        ":names",
        "//core/testing",
    ],
)
