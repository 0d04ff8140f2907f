load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "loaded",
    srcs = [
        "datagram_framings.cc",
        "declared_links.cc",
        "link_namer.cc",
        "recorder.cc",
        "stream_framing.cc",
    ],
    hdrs = [
        "declared_links.h",
        "framings.h",
        "link_namer.h",
        "recorder.h",
    ],
    deps = [
        "//core/base",
        "//core/loaded",
        "//core/schema",
        "//recorder/flows",
        "//recorder/litenetlib",
        "//recorder/raknet",
    ],
)

wiretape_test(
    name = "loaded_test",
    srcs = [
        "framings_test.cc",
    ],
    deps = [
        ":loaded",
        "//core/loaded:test_schema",
        "//recorder/flows:test_capture",
        "//recorder/litenetlib:test_litenetlib",
        "//recorder/raknet:test_raknet",
    ],
)
