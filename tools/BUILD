exports_files(glob([
    "*.py",
    "*.sh",
]))

# What bazelw reads.
filegroup(
    name = "setup",
    srcs = [
        "bazel-checksums.txt",
        "debian-packages.txt",
        "find_bazel.sh",
        "offline/settings.sh",
        "setup.sh",
    ],
    visibility = ["//cli/tests:__pkg__"],
)
