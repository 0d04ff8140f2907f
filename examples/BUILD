load("//:defs.bzl", "wiretape_compat_test", "wiretape_conformance_test", "wiretape_trace_test")

exports_files(
    [
        "outpost/v1.wire",
        "outpost/v2.wire",
    ],
    visibility = ["//cli/tests/macros:__pkg__"],
)

filegroup(
    name = "files",
    srcs = glob([
        "*.*",
        "outpost/*.*",
    ]),
    visibility = ["//:__subpackages__"],
)

wiretape_compat_test(
    name = "outpost_compat_test",
    size = "small",
    new = "outpost/v2.wire",
    old = "outpost/v1.wire",
)

wiretape_conformance_test(
    name = "outpost_conformance_test",
    size = "small",
    data = ["outpost/outpost_codec.py"],
    schema = "outpost/v2.wire",
    testee = "outpost/outpost_testee.py",
)

genrule(
    name = "outpost_session",
    srcs = [
        "outpost/outpost_codec.py",
        "outpost/outpost_game.py",
    ],
    outs = ["outpost_session.jsonl"],
    cmd = "python3 -B $(location outpost/outpost_game.py) > $@",
)

wiretape_trace_test(
    name = "outpost_trace_test",
    size = "small",
    matches = "outpost_session.jsonl",
    schema = "outpost/v2.wire",
    traces = ["outpost_session.jsonl"],
)
