package(default_visibility = ["//:__subpackages__"])

filegroup(
    name = "nebula_vectors",
    srcs = glob(["nebula/vectors/*.jsonl"]),
)

filegroup(
    name = "all_files",
    srcs = glob(["**"]),
)
