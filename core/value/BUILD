load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "value",
    srcs = [
        "contrast.cc",
        "difference.cc",
        "field_path.cc",
        "json.cc",
        "json_events.cc",
        "json_events.h",
        "json_library.h",
        "json_members.cc",
        "json_writer.cc",
        "spelling.cc",
        "summary.cc",
        "value.cc",
    ],
    hdrs = [
        "contrast.h",
        "difference.h",
        "field_path.h",
        "json.h",
        "json_members.h",
        "json_writer.h",
        "spelling.h",
        "summary.h",
        "value.h",
    ],
    deps = [
        "//core/base",
        "//third_party:rapidjson",
    ],
)

wiretape_test(
    name = "value_test",
    srcs = [
        "contrast_test.cc",
        "json_test.cc",
        "value_test.cc",
    ],
    deps = [
        ":value",
        "//core/base",
    ],
)
