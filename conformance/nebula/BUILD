load("//tools:rules.bzl", "wiretape_library")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "nebula",
    srcs = [
        "authority_rules.cc",
        "client_views.cc",
        "epoch_order.cc",
        "mesh.cc",
        "message_rules.cc",
        "placement.cc",
        "players.cc",
        "privacy.cc",
        "rule_book.cc",
    ],
    hdrs = [
        "mesh.h",
        "rule_book.h",
        "rule_group.h",
    ],
    deps = [
        "//conformance/check",
        "//core/base",
        "//core/nebula",
        "//core/record",
    ],
)
