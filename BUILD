exports_files(["LICENSE"])

# The wiretape that the test macros run.
label_flag(
    name = "program",
    build_setting_default = "//cli:wiretape",
    visibility = ["//visibility:public"],
)

filegroup(
    name = "manual",
    srcs = ["README.md"] + glob(["docs/*"]),
    visibility = [
        "//cli/tests:__pkg__",
        "//core/loaded:__pkg__",
    ],
)

filegroup(
    name = "wrapper",
    srcs = [
        ".bazelversion",
        "bazelw",
    ],
    visibility = ["//cli/tests:__pkg__"],
)
