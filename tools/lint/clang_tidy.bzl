"""Runs clang-tidy on every C++ source as a build action, so that results are cached."""

load("//tools:rules.bzl", "COPTS")

def _is_unit(file):
    return file.basename.endswith("_unit.cc")

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target:
        return []
    context = target[CcInfo].compilation_context

    # A file that the build joins with others is among the additional inputs.
    sources = ctx.rule.files.srcs + getattr(ctx.rule.files, "additional_compiler_inputs", [])
    if ctx.attr.each_file:
        checked = [file for file in sources if file.is_source]
    else:
        checked = [file for file in ctx.rule.files.srcs if file.is_source or _is_unit(file)]
    stamps = []
    for source in checked:
        if source.extension != "cc":
            continue
        stamp = ctx.actions.declare_file("%s.%s.tidy" % (ctx.label.name, source.basename))
        ctx.actions.run_shell(
            inputs = depset(sources + [ctx.file._config], transitive = [context.headers]),
            outputs = [stamp],
            command = 'log=$("${@:2}" 2>&1) || { echo "$log"; exit 1; }; touch "$1"',
            arguments = [stamp.path, ctx.attr.clang_tidy, "--quiet", source.path] +
                        ["--config-file=" + ctx.file._config.path] +
                        ["--", "-iquote.", "-iquote" + ctx.bin_dir.path] +
                        COPTS + ["-Wno-unknown-warning-option", "-resource-dir", ctx.attr.resource_dir],
            mnemonic = "ClangTidy",
            use_default_shell_env = True,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "clang_tidy": attr.string(doc = "The path of the program."),
        "each_file": attr.bool(doc = "Whether to check each file apart from the others of its target."),
        "resource_dir": attr.string(doc = "Where the compiler's own headers are."),
        "_config": attr.label(default = "//tools/lint:clang-tidy.yaml", allow_single_file = True),
    },
)
