load("//tools:rules.bzl", "wiretape_embed", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_embed(
    name = "embedded_vectors",
    srcs = ["//corpora:vectors"],
    function = "EmbeddedVectors",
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
        "//replayer/testee",
    ],
)

wiretape_library(
    name = "suite",
    deps = [
        ":case_builder",
        "//conformance/minecraft/suite",
        "//conformance/nebula/suite",
    ],
)

wiretape_library(
    name = "runner",
    deps = [":case_builder"],
)

wiretape_library(
    name = "certificate",
    srcs = [
        "certificate.cc",
        "certificate_page.cc",
    ],
    deps = [
        ":runner",
        ":suite",
        "//conformance:junit",
    ],
)

wiretape_test(
    name = "generator_test",
    size = "medium",
    deps = [
        ":case_builder",
        "//core/testing",
    ],
)
