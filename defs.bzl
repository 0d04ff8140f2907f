"""The test macros for users of wiretape. docs/bazel.md describes them."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

def _quoted(word):
    return "'%s'" % word.replace("'", "'\\''").replace("$", "$$")

def _distinct_labels(files):
    return depset([native.package_relative_label(file) for file in files if file]).to_list()

def wiretape_trace_test(name, traces, expected = None, expect_inconclusive = False, key_file = None, flags = [], data = [], matches = None, diff_flags = [], **kwargs):
    """Runs `wiretape check` on each trace. Shards share out the traces.

    Args:
      name: The test's name.
      traces: Traces, captures or JSON Lines files.
      expected: A file listing the findings that each trace must raise, no more and no fewer.
      expect_inconclusive: Pass only if part of the input is lost or nothing can be checked.
      key_file: A file of keys for encrypted traffic.
      flags: More flags for `wiretape check`.
      data: More files that those flags name.
      matches: A recording that each trace must also match, by `wiretape diff`.
      diff_flags: More flags for `wiretape diff`.
      **kwargs: Attributes of any test, such as `shard_count`.
    """
    if not traces:
        fail("%s: `traces` is empty, and a test of nothing would pass" % name)
    if diff_flags and not matches:
        fail("%s: `diff_flags` needs `matches`" % name)
    key_args = ["--key-file $(rootpath %s)" % key_file] if key_file else []
    diff_args = ["$(rootpath %s)" % matches] + key_args + [_quoted(flag) for flag in diff_flags] if matches else []
    files = {flag: file for flag, file in [("--expect", expected), ("--key-file", key_file)] if file}
    native.sh_test(
        name = name,
        srcs = [Label("//tools:run_trace_test.sh")],
        args = ["$(rootpath %s)" % Label("//cli:wiretape"), "3" if expect_inconclusive else "0"] +
               ["%s $(rootpath %s)" % entry for entry in files.items()] +
               [_quoted(flag) for flag in flags] +
               ["--"] + diff_args + ["--"] + ["$(rootpaths %s)" % trace for trace in traces],
        data = _distinct_labels(traces + files.values() + data + [matches, Label("//cli:wiretape")]),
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
        data = _distinct_labels(data + [runner, testee, known_failures]),
        **kwargs
    )
