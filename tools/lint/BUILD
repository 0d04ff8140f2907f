exports_files(["clang-tidy.yaml"])
