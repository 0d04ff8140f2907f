load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "compat",
    srcs = [
        "compat.cc",
        "compat_report.cc",
    ],
    hdrs = [
        "compat.h",
        "compat_report.h",
    ],
    deps = [
        "//conformance/check",
        "//conformance/loaded:samples",
        "//conformance/report:junit",
        "//conformance/suite",
        "//core/base",
        "//core/loaded",
        "//core/protocol",
        "//core/schema",
        "//core/value",
    ],
)

wiretape_test(
    name = "compat_test",
    srcs = [
        "compat_test.cc",
    ],
    deps = [
        ":compat",
        "//core/loaded:test_schema",
    ],
)
