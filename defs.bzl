"""The test macros for users of wiretape. docs/bazel.md describes them."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

def _quoted(word):
    return "'%s'" % word.replace("'", "'\\''").replace("$", "$$")

def wiretape_trace_test(name, traces, expected = None, expect_inconclusive = False, key_file = None, flags = [], data = [], **kwargs):
    """Runs `wiretape check` on each trace. Shards share out the traces.

    Args:
      name: The test's name.
      traces: Traces, captures or JSON Lines files.
      expected: A file listing the findings that each trace must raise, no more and no fewer.
      expect_inconclusive: Pass only if part of the input is lost or nothing can be checked.
      key_file: A file of keys for encrypted traffic.
      flags: More flags for `wiretape check`.
      data: More files that those flags name.
      **kwargs: Attributes of any test, such as `shard_count`.
    """
    if not traces:
        fail("%s: `traces` is empty, and a test of nothing would pass" % name)
    files = {flag: file for flag, file in [("--expect", expected), ("--key-file", key_file)] if file}
    native.sh_test(
        name = name,
        srcs = [Label("//tools:run_trace_test.sh")],
        args = ["$(rootpath %s)" % Label("//cli:wiretape"), "3" if expect_inconclusive else "0"] +
               ["%s $(rootpath %s)" % entry for entry in files.items()] +
               [_quoted(flag) for flag in flags] +
               ["--"] + ["$(rootpaths %s)" % trace for trace in traces],
        data = traces + files.values() + data + [Label("//cli:wiretape")],
        **kwargs
    )

def wiretape_conformance_test(name, testee = None, testee_args = [], library = None, known_failures = None, flags = [], data = [], **kwargs):
    """Runs `wiretape certify` on an implementation. Shards share out the cases.

    Args:
      name: The test's name.
      testee: A program that speaks the testee protocol.
      testee_args: Its arguments.
      library: Instead of `testee`, a C++ library that defines `wiretape::MakeImplementation`.
      known_failures: A file of the cases that must still fail.
      flags: More flags for `wiretape certify`.
      data: More files that the testee or those flags need.
      **kwargs: Attributes of any test, such as `shard_count`.
    """
    if (testee == None) == (library == None):
        fail("%s: give either `testee` or `library`" % name)
    runner = Label("//cli:wiretape")
    args = [_quoted(flag) for flag in flags]
    if library:
        runner = name + "_runner"
        cc_binary(name = runner, testonly = True, deps = [library, Label("//cli:certify_main")], tags = kwargs.get("tags"))
    else:
        args.append("--testee '%s'" % " ".join(["./$(rootpath %s)" % testee] + testee_args))
    if known_failures:
        args.append("--known-failures $(rootpath %s)" % known_failures)
    native.sh_test(
        name = name,
        srcs = [Label("//tools:run_conformance_test.sh")],
        args = ["$(rootpath %s)" % runner] + args,
        data = depset([native.package_relative_label(file) for file in data + [runner, testee, known_failures] if file]).to_list(),
        **kwargs
    )
