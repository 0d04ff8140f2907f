load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//conformance:users"])

genrule(
    name = "embed_vectors",
    srcs = ["//corpora:vectors"],
    outs = ["embedded_vectors.cc"],
    cmd = "python3 $(location //tools:embed.py) $(SRCS) > $@",
    tools = ["//tools:embed.py"],
)

wiretape_library(
    name = "case_builder",
    srcs = [
        "case_builder.cc",
        "embedded_vectors.cc",
        "embedded_vectors.h",
        "generator.cc",
    ],
    hdrs = [
        "case.h",
        "case_builder.h",
        "generator.h",
    ],
    deps = ["//replayer/testee"],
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
    deps = [
        ":runner",
        ":suite",
        "//conformance:junit",
    ],
)
