"""Runs clang-tidy on every C++ source as a build action, so that results are cached."""

load("//tools:rules.bzl", "COPTS")

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target:
        return []
    context = target[CcInfo].compilation_context

    # Each file is checked by itself, though the build joins them, so none can lean on another.
    sources = ctx.rule.files.srcs + getattr(ctx.rule.files, "additional_compiler_inputs", [])
    stamps = []
    for source in sources:
        if source.extension != "cc" or not source.is_source:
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
        "resource_dir": attr.string(doc = "Where the compiler's own headers are."),
        "_config": attr.label(default = "//tools/lint:clang-tidy.yaml", allow_single_file = True),
    },
)
