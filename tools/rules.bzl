"""The repository's own build macros. They carry the compiler flags, so a user's workspace needs none."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

COPTS = [
    "-std=c++23",
    "-Wall",
    "-Wextra",
    "-Wshadow",
    # Else position-independent code is not inlined.
    "-fno-semantic-interposition",
    "-Wno-missing-field-initializers",
    # g++ 12 raises these falsely inside std::string and std::optional.
    "-Wno-restrict",
    "-Wno-maybe-uninitialized",
]

def wiretape_library(name, deps = [], **kwargs):
    """A cc_library that may use fmt."""
    cc_library(
        name = name,
        deps = deps + [Label("//third_party:fmt")],
        copts = COPTS,
        linkstatic = True,
        **kwargs
    )

def wiretape_binary(name, deps = [], **kwargs):
    """A cc_binary that may use fmt."""
    cc_binary(name = name, deps = deps + [Label("//third_party:fmt")], copts = COPTS, **kwargs)

def wiretape_test(name, deps = [], size = "small", **kwargs):
    """A GoogleTest program. Each package has one, of all its *_test.cc files."""
    cc_test(
        name = name,
        deps = deps + [Label("//third_party:fmt"), Label("//third_party:gtest")],
        copts = COPTS,
        linkstatic = True,
        size = size,
        **kwargs
    )

def wiretape_cli_test(name, data = [], size = "medium", **kwargs):
    """Runs the unittest module NAME.py, which drives the built binary as a user would."""
    native.sh_test(
        name = name,
        srcs = [Label("//tools:run_python_test.sh")],
        args = ["$(rootpath %s.py)" % name],
        data = data + [
            name + ".py",
            Label("//cli:wiretape"),
            Label("//cli/tests:harness"),
            Label("//corpora:all_files"),
        ],
        size = size,
        **kwargs
    )

def wiretape_embed(name, srcs, function):
    """A library of `std::span<const EmbeddedFile> FUNCTION()`, which returns the text files."""
    native.genrule(
        name = name + "_source",
        srcs = srcs,
        outs = [name + ".cc"],
        cmd = "python3 $(location //tools:embed.py) %s $(SRCS) > $@" % function,
        tools = ["//tools:embed.py"],
    )
    wiretape_library(name = name, srcs = [name + ".cc"], deps = ["//core/base"])
