"""Makes a target of a wiretape that is installed already. docs/bazel.md shows how to use it."""

def _installed_wiretape_impl(ctx):
    program = ctx.path(ctx.attr.path) if ctx.attr.path else ctx.which("wiretape")
    if program == None:
        fail("there is no wiretape on PATH; install it, or give installed_wiretape its `path`")
    if not program.exists or program.is_dir:
        fail("%s is not a file; `path` must be the absolute path of the wiretape program" % program)
    ctx.symlink(program, "wiretape")
    ctx.file("BUILD", 'exports_files(["wiretape"])\n')

installed_wiretape = repository_rule(
    doc = "A repository whose one file, `wiretape`, is that program. A new one reruns the tests.",
    implementation = _installed_wiretape_impl,
    attrs = {"path": attr.string(doc = "Its absolute path. By default it is found on PATH.")},
    environ = ["PATH"],
    local = True,
)
