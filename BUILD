exports_files([
    ".clang-tidy",
    "LICENSE",
    "docs/messages.md",
    "docs/rules.md",
])
