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
        "bundled_vectors.cc",
        "case_builder.cc",
        "certificate.cc",
        "certificate_page.cc",
        "distinctive_values.cc",
        "generator.cc",
        "runner.cc",
        "sought.cc",
        "suite.cc",
        "wide_values.cc",
    ],
    hdrs = [
        "bundled_vectors.h",
        "case.h",
        "case_builder.h",
        "certificate.h",
        "distinctive_values.h",
        "generator.h",
        "grade.h",
        "runner.h",
        "sought.h",
        "suite.h",
        "suite_part.h",
        "wide_values.h",
    ],
    deps = [
        ":embedded_vectors",
        "//conformance/report:junit",
        "//core/base",
        "//core/codec",
        "//core/protocol",
        "//core/record",
        "//core/schema",
        "//core/value",
        "//core/wire",
        "//replayer",
        "//replayer/testee",
        "//replayer/testee:implementation",
    ],
)

wiretape_library(
    name = "testing",
    testonly = True,
    hdrs = ["built_suite.h"],
    deps = [":suite"],
)

wiretape_test(
    name = "suite_test",
    size = "medium",
    srcs = [
        "certificate_test.cc",
        "distinctive_values_test.cc",
        "generator_test.cc",
        "suite_test.cc",
    ],
    deps = [
        ":suite",
        ":testing",
        "//core/bedrock",
        "//core/beta",
        "//core/java",
        "//core/protocol",
        "//core/testing",
    ],
)
