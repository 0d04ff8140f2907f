load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//conformance:users"])

wiretape_library(
    name = "nebula",
    srcs = [
        "addressees.cc",
        "authority_rules.cc",
        "client_views.cc",
        "epoch_order.cc",
        "lives.cc",
        "marker_rules.cc",
        "mesh.cc",
        "message_rules.cc",
        "pawns.cc",
        "placement.cc",
        "players.cc",
        "privacy.cc",
        "relayed_epochs.cc",
        "rule_book.cc",
        "succession.cc",
        "workers.cc",
    ],
    hdrs = [
        "lives.h",
        "mesh.h",
        "rule_book.h",
        "rule_group.h",
        "workers.h",
    ],
    deps = [
        "//conformance/check",
        "//core/base",
        "//core/nebula",
        "//core/record",
    ],
)

wiretape_library(
    name = "testing",
    testonly = True,
    srcs = ["scenario.cc"],
    hdrs = ["scenario.h"],
    deps = [
        ":nebula",
        "//conformance/check",
        "//core/nebula",
        "//core/testing",
        "//core/value",
    ],
)

wiretape_test(
    name = "nebula_test",
    srcs = [
        "excuses_test.cc",
        "legal_traffic_test.cc",
        "rule_book_test.cc",
    ],
    deps = [
        ":nebula",
        ":testing",
        "//conformance/check",
        "//core/base",
        "//core/nebula",
    ],
)
