load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//:__subpackages__"])

wiretape_library(
    name = "protocol",
    srcs = [
        "endpoint_label.cc",
        "game_values.cc",
        "ledger.cc",
        "players.cc",
        "protocol_list.cc",
        "selection.cc",
    ],
    hdrs = [
        "endpoint_label.h",
        "game_values.h",
        "ledger.h",
        "players.h",
        "protocol_list.h",
        "record_decoder.h",
        "selection.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/record",
        "//core/visitors",
    ],
)

wiretape_test(
    name = "protocol_test",
    srcs = [
        "ledger_test.cc",
        "protocol_test.cc",
    ],
    deps = [
        ":protocol",
        "//core/testing",
    ],
)
