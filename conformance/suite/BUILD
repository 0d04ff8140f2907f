load("//tools:rules.bzl", "wiretape_embed", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_embed(
    name = "embedded_vectors",
    srcs = ["//corpora:vectors"],
    function = "EmbeddedVectors",
)

wiretape_library(
    name = "suite",
    srcs = [
        "certificate.cc",
        "certificate_page.cc",
        "runner.cc",
        "suite.cc",
    ],
    hdrs = [
        "certificate.h",
        "runner.h",
        "suite.h",
    ],
    deps = [
        ":case_builder",
        "//conformance/minecraft/suite",
        "//conformance/nebula/suite",
        "//conformance/report:junit",
        "//core/base",
        "//core/record",
        "//core/value",
        "//replayer",
        "//replayer/testee",
    ],
)

wiretape_library(
    name = "case_builder",
    srcs = [
        "case_builder.cc",
        "generator.cc",
    ],
    hdrs = [
        "case.h",
        "case_builder.h",
        "generator.h",
    ],
    deps = [
        ":embedded_vectors",
        "//core/base",
        "//core/codec",
        "//core/protocol",
        "//core/value",
        "//core/wire",
        "//replayer",
        "//replayer/testee",
        "//replayer/testee:implementation",
    ],
)

wiretape_test(
    name = "suite_test",
    size = "medium",
    srcs = ["generator_test.cc"],
    deps = [
        ":case_builder",
        "//core/protocol",
        "//core/testing",
    ],
)
