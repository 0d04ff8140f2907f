exports_files(["LICENSE"])

filegroup(
    name = "manual",
    srcs = ["README.md"] + glob(["docs/*"]),
    visibility = [
        "//cli/tests:__pkg__",
        "//core/loaded:__pkg__",
    ],
)
