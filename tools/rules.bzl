"""The repository's own build macros. They carry the compiler flags, so a user's workspace needs none."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":script_test.bzl", "script_test")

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

# For a program that must need only the C and C++ runtimes. These archives come before the shared
# libraries that //third_party names, which are then left out. The libraries are not linked so
# themselves, since a user may put them in a shared object, which Debian's archives do not suit.
STANDALONE_LINKOPTS = [
    "-l:libcrypto.a",
    "-l:libminizip.a",
    "-l:libsnappy.a",
    "-l:libz.a",
    "-l:libzstd.a",
    "-Wl,--as-needed",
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
        cmd = """printf '#include "%s"  // NOLINT(bugprone-suspicious-include)\\n' {} > $@""".format(" ".join(paths)),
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
    script_test(
        name = name,
        script = Label("//tools:run_python_test.sh"),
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
