"""A test that is one shell script.

Bazel 9 has no sh_test of its own, and a WORKSPACE of Bazel 7 has no rules_shell.
"""

def _script_test_impl(ctx):
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = executable, target_file = ctx.file.script, is_executable = True)
    runfiles = ctx.runfiles(files = ctx.files.data)
    runfiles = runfiles.merge_all([target[DefaultInfo].default_runfiles for target in ctx.attr.data])
    environment = {
        name: ctx.expand_make_variables("env", ctx.expand_location(value, ctx.attr.data), {})
        for name, value in ctx.attr.env.items()
    }
    return [
        DefaultInfo(executable = executable, runfiles = runfiles),
        RunEnvironmentInfo(environment, ctx.attr.env_inherit),
    ]

script_test = rule(
    implementation = _script_test_impl,
    test = True,
    attrs = {
        "data": attr.label_list(allow_files = True, doc = "What the script needs, with its runfiles."),
        "env": attr.string_dict(doc = "Variables to set, in which locations are expanded."),
        "env_inherit": attr.string_list(doc = "Variables to take from Bazel's environment."),
        "script": attr.label(allow_single_file = True, mandatory = True),
    },
)
