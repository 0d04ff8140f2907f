# A sharded test of each macro. tools/test_packages.sh also runs these in a minimal root.

load("//:defs.bzl", "wiretape_compat_test", "wiretape_conformance_test", "wiretape_trace_test")

wiretape_trace_test(
    name = "trace_test",
    size = "small",
    shard_count = 2,
    traces = [
        "//corpora:bedrock/captures/2193-snappy-plain-lossy.pcap",
        "//corpora:beta/captures/betrock-lo.pcap",
        "//corpora:java/captures/squid-1.8.8-lo.pcap",
    ],
)

filegroup(
    name = "schemas",
    srcs = [
        "//examples:outpost/v1.wire",
        "//examples:outpost/v2.wire",
    ],
)

wiretape_conformance_test(
    name = "conformance_test",
    size = "small",
    data = [
        "exacting_testee.sh",
        ":schemas",
        "//cli:wiretape",
    ],
    env = {"WIRETAPE": "$(rootpath //cli:wiretape)"},
    flags = ["--filter=/beta/"],
    shard_count = 2,
    testee = "exacting_testee.sh",
    testee_args = [
        "two words",
        "it's $HOME; \"so\" `is` \\ *",
        "",
        "--",
        "$(rootpaths :schemas)",
        "--self=$(rootpath exacting_testee.sh)'",
    ],
)

wiretape_compat_test(
    name = "compat_test",
    size = "small",
    new = "//examples:outpost/v2.wire",
    old = "//examples:outpost/v1.wire",
    shard_count = 2,
)
