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

def _join_sources(name, srcs, apart):
    """Makes one translation unit of the sources, so that their headers are parsed only once.

    That takes a third of the time. In return, the files of a target share their anonymous namespace.

    Args:
      name: The target's name.
      srcs: Its sources and private headers.
      apart: Those of the sources that are compiled by themselves all the same.

    Returns:
      The `srcs` to use in their place, and the files that the unit includes.
    """
    sources = [file for file in srcs if file.endswith(".cc") and file not in apart]
    if len(sources) < 2:
        return srcs, []
    paths = [native.package_name() + "/" + file for file in sources]
    unit = name + "_unit.cc"
    native.genrule(
        name = name + "_unit",
        outs = [unit],
        cmd = """printf '#include "%s"\\n' {} > $@""".format(" ".join(paths)),
        visibility = ["//visibility:private"],
    )
    return [unit] + [file for file in srcs if file not in sources], sources

def wiretape_library(name, srcs = [], deps = [], apart = [], **kwargs):
    """A cc_library that may use fmt."""
    srcs, included = _join_sources(name, srcs, apart)
    cc_library(
        name = name,
        srcs = srcs,
        additional_compiler_inputs = included,
        deps = deps + [Label("//third_party:fmt")],
        copts = COPTS,
        linkstatic = True,
        **kwargs
    )

def wiretape_binary(name, deps = [], **kwargs):
    """A cc_binary that may use fmt."""
    cc_binary(name = name, deps = deps + [Label("//third_party:fmt")], copts = COPTS, **kwargs)

def wiretape_test(name, srcs, deps = [], size = "small", tags = [], **kwargs):
    """A GoogleTest program. Each package has one, of all its *_test.cc files."""
    wiretape_library(
        name = name + "_cases",
        testonly = True,
        srcs = srcs,
        deps = deps + [Label("//third_party:gtest")],
        alwayslink = True,
        tags = ["manual"] if "manual" in tags else [],
        visibility = ["//visibility:private"],
    )
    cc_test(name = name, deps = [name + "_cases"], linkstatic = True, size = size, tags = tags, **kwargs)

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
