load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "testing",
    testonly = True,
    srcs = [
        "script.cc",
        "toy_protocol.cc",
        "vectors.cc",
    ],
    hdrs = [
        "script.h",
        "toy_protocol.h",
        "vectors.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/json_lines",
        "//core/protocol",
        "//core/record",
        "//core/value",
        "//core/wire",
        "//third_party:gtest",
    ],
)

wiretape_test(
    name = "testing_test",
    srcs = ["script_test.cc"],
    deps = [":testing"],
)
