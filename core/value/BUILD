load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "value",
    srcs = [
        "contrast.cc",
        "difference.cc",
        "field_path.cc",
        "json.cc",
        "spelling.cc",
        "summary.cc",
        "value.cc",
    ],
    hdrs = [
        "contrast.h",
        "difference.h",
        "field_path.h",
        "json.h",
        "spelling.h",
        "summary.h",
        "value.h",
    ],
    deps = [
        "//core/base",
        "//third_party:nlohmann_json",
    ],
)

wiretape_test(
    name = "value_test",
    srcs = [
        "contrast_test.cc",
        "value_test.cc",
    ],
    deps = [":value"],
)
