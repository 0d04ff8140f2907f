load("//:defs.bzl", "wiretape_conformance_test", "wiretape_trace_test")

package(default_visibility = ["//:__subpackages__"])

exports_files(
    glob(["*/captures/*.pcap"]),
    visibility = ["//cli/tests/macros:__pkg__"],
)

filegroup(
    name = "vectors",
    srcs = glob(["*/vectors/*.jsonl"]),
)

filegroup(
    name = "all_files",
    srcs = glob(["**"]),
)

INCIDENTS = [file.removesuffix(".expected") for file in glob(["nebula/incidents/*.expected"])]

[
    wiretape_trace_test(
        name = incident.rpartition("/")[2],
        size = "small",
        expected = incident + ".expected",
        traces = [incident + ".jsonl"],
    )
    for incident in INCIDENTS
]

wiretape_trace_test(
    name = "legal_scenarios",
    size = "small",
    flags = ["--deny=warnings"],
    traces = glob(
        [
            "*/incidents/*.jsonl",
            "*/scenarios/*.jsonl",
        ],
        exclude = [incident + ".jsonl" for incident in INCIDENTS],
    ),
)

# The Nebula captures carry random values, which break the rules on purpose.
wiretape_trace_test(
    name = "minecraft_captures",
    size = "small",
    key_file = "keys.txt",
    shard_count = 2,
    traces = glob(
        ["*/captures/*.pcap*"],
        exclude = ["nebula/**"],
    ),
)

wiretape_trace_test(
    name = "encrypted_without_a_key",
    size = "small",
    expect_inconclusive = True,
    traces = ["java/captures/scripted-1.20.1-encrypted.pcap"],
)

wiretape_conformance_test(
    name = "built_in_implementation",
    size = "medium",
    shard_count = 2,
    testee = "//cli:wiretape",
    testee_args = ["testee"],
)
