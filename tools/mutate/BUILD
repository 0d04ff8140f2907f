load("//tools:rules.bzl", "wiretape_binary", "wiretape_library", "wiretape_test")

wiretape_library(
    name = "mutate",
    srcs = [
        "minecraft_mutations.cc",
        "nebula_mutations.cc",
        "recording_editor.cc",
        "traffic_table.cc",
        "ways_of_recording.cc",
        "wrong_spellings.cc",
    ],
    hdrs = [
        "mutations.h",
        "recording_editor.h",
        "traffic_table.h",
        "ways_of_recording.h",
        "wrong_spellings.h",
    ],
    data = ["//corpora:all_files"],
    deps = [
        "//conformance/check",
        "//conformance/suite",
        "//core/base",
        "//core/nebula",
        "//core/protocol",
        "//core/record",
        "//core/value",
        "//core/visitors",
        "//core/wire",
        "//protocols",
        "//recorder/input",
        "//recorder/keys",
        "//tools/soak:recordings",
    ],
)

wiretape_binary(
    name = "traffic",
    srcs = ["traffic_main.cc"],
    deps = [
        ":mutate",
        "//core/base",
    ],
)

wiretape_binary(
    name = "spellings",
    srcs = ["spellings_main.cc"],
    deps = [
        ":mutate",
        "//protocols",
    ],
)

wiretape_test(
    name = "mutate_test",
    size = "medium",
    srcs = ["mutate_test.cc"],
    tags = ["long"],
    deps = [
        ":mutate",
        "//protocols",
    ],
)
