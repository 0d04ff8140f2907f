load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("@wiretape//:defs.bzl", "wiretape_compat_test", "wiretape_conformance_test", "wiretape_trace_test")

wiretape_trace_test(
    name = "incident_test",
    size = "small",
    expected = "traces/split-brain.expected",
    traces = ["traces/split-brain.jsonl"],
)

wiretape_compat_test(
    name = "protocol_test",
    size = "small",
    new = "my_game.wire",
    new_version = 2,
    old = "my_game.wire",
    old_version = 1,
)

cc_library(
    name = "my_codec",
    srcs = ["my_codec.cc"],
    copts = ["-std=c++23"],
    deps = ["@wiretape//replayer/testee:implementation"],
)

wiretape_conformance_test(
    name = "my_codec_test",
    size = "small",
    library = ":my_codec",
    shard_count = 2,
)

cc_binary(
    name = "my_server",
    srcs = ["my_server.cc"],
    copts = ["-std=c++23"],
    deps = ["@wiretape//recorder:recording"],
)

genrule(
    name = "recorded",
    srcs = [":my_server"],
    outs = ["recorded.wtape"],
    cmd = "$(location :my_server) $@",
)

wiretape_trace_test(
    name = "my_server_test",
    size = "small",
    traces = ["recorded.wtape"],
)

wiretape_trace_test(
    name = "regression_test",
    size = "small",
    diff_flags = ["--from=worker"],
    matches = "traces/known-good.jsonl",
    traces = ["recorded.wtape"],
)
