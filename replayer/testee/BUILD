load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//replayer:users"])

wiretape_library(
    name = "testee",
    srcs = [
        "built_in.cc",
        "child_process.cc",
        "compare.cc",
        "in_process.cc",
        "keeper.cc",
        "keeper.h",
        "lock_step.cc",
        "process.cc",
        "scope.cc",
        "step_judge.cc",
    ],
    hdrs = [
        "child_process.h",
        "compare.h",
        "lock_step.h",
        "scope.h",
        "step_judge.h",
        "testee.h",
    ],
    deps = [
        ":implementation",
        "//core/base",
        "//core/codec",
        "//core/io",
        "//core/protocol",
        "//core/record",
        "//core/value",
        "//replayer",
    ],
)

wiretape_library(
    name = "implementation",
    hdrs = ["implementation.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//core/base",
        "//core/wire:value",
    ],
)

wiretape_test(
    name = "testee_test",
    srcs = [
        "compare_test.cc",
        "in_process_test.cc",
        "lock_step_test.cc",
        "process_test.cc",
    ],
    tags = ["threads"],
    deps = [
        ":testee",
        "//core/testing",
        "//core/value",
        "//replayer",
    ],
)
