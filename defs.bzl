"""The test macros for users of wiretape. docs/bazel.md describes them."""

load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:script_test.bzl", "script_test")

_PROGRAM = Label("//:program")

# A testee may well take "--" itself.
_END_OF_TESTEE = "--end-of-testee"

def _quoted(word):
    return "'%s'" % word.replace("'", "'\\''").replace("$", "$$")

def _quoted_but_for_expansions(word):
    """Quotes all of a word but each `$(...)`, which is left for Bazel to expand."""
    pieces = word.split("$(")
    quoted = _quoted(pieces[0])
    for piece in pieces[1:]:
        expansion, end, rest = piece.partition(")")
        quoted += "$(" + expansion + end + _quoted(rest)
    return quoted

def _distinct_labels(files):
    return depset([native.package_relative_label(file) for file in files if file]).to_list()

def _file_flags(files):
    return ["%s $(rootpath %s)" % (flag, file) for flag, file in files.items() if file]

def wiretape_trace_test(name, traces, expected = None, expect_inconclusive = False, key_file = None, flags = [], data = [], matches = None, diff_flags = [], schema = None, **kwargs):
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
      schema: A .wire file that defines the protocol.
      **kwargs: Attributes of any test, such as `shard_count`.
    """
    if not traces:
        fail("%s: `traces` is empty, and a test of nothing would pass" % name)
    if diff_flags and not matches:
        fail("%s: `diff_flags` needs `matches`" % name)
    input_args = _file_flags({"--key-file": key_file, "--schema": schema})
    diff_args = ["$(rootpath %s)" % matches] + input_args + [_quoted(flag) for flag in diff_flags] if matches else []
    script_test(
        name = name,
        script = Label("//tools:run_trace_test.sh"),
        args = ["$(rootpath %s)" % _PROGRAM, "3" if expect_inconclusive else "0"] +
               _file_flags({"--expect": expected}) + input_args +
               [_quoted(flag) for flag in flags] +
               ["--"] + diff_args + ["--"] + ["$(rootpaths %s)" % trace for trace in traces],
        data = _distinct_labels(traces + data + [expected, key_file, schema, matches, _PROGRAM]),
        **kwargs
    )

def wiretape_conformance_test(name, testee = None, testee_args = [], library = None, known_failures = None, flags = [], data = [], schema = None, **kwargs):
    """Runs `wiretape certify` on an implementation. Shards share out the cases.

    Args:
      name: The test's name.
      testee: A program that speaks the testee protocol.
      testee_args: Its arguments, each of them one word. `$(rootpath LABEL)` names a file of `data`.
      library: Instead of `testee`, a C++ library that defines `wiretape::MakeImplementation`.
      known_failures: A file of the cases that must still fail.
      flags: More flags for `wiretape certify`.
      data: More files that the testee or those flags need.
      schema: A .wire file that defines the protocol.
      **kwargs: Attributes of any test, such as `shard_count`.
    """
    if (testee == None) == (library == None):
        fail("%s: give either `testee` or `library`" % name)
    runner = _PROGRAM
    command = []
    if library:
        runner = name + "_runner"
        cc_binary(name = runner, testonly = True, deps = [library, Label("//cli:certify_main")], tags = kwargs.get("tags"))
    else:
        command = ["./$(rootpath %s)" % testee] + [_quoted_but_for_expansions(word) for word in testee_args]
    args = [_quoted(flag) for flag in flags] + _file_flags({"--known-failures": known_failures, "--schema": schema})
    script_test(
        name = name,
        script = Label("//tools:run_conformance_test.sh"),
        args = ["$(rootpath %s)" % runner] + command + [_END_OF_TESTEE] + args,
        data = _distinct_labels(data + [runner, testee, known_failures, schema]),
        **kwargs
    )

def wiretape_compat_test(name, old, new, old_version = None, new_version = None, flags = [], **kwargs):
    """Runs `wiretape compat`, and passes if nothing breaks.

    Args:
      name: The test's name.
      old: The .wire file as it was released.
      new: The .wire file as it is now.
      old_version: Compare only this version of `old`.
      new_version: Compare only this version of `new`.
      flags: More flags for `wiretape compat`.
      **kwargs: Attributes of any test, such as `size`.
    """
    if native.package_relative_label(old) == native.package_relative_label(new) and old_version == new_version:
        fail("%s: `old` and `new` are the same; give each a version of its own" % name)
    sides = [
        "$(rootpath %s)%s" % (file, "" if version == None else ":%d" % version)
        for file, version in [(old, old_version), (new, new_version)]
    ]
    script_test(
        name = name,
        script = Label("//tools:run_compat_test.sh"),
        args = ["$(rootpath %s)" % _PROGRAM] + [_quoted(flag) for flag in flags] + ["--"] + sides,
        data = _distinct_labels([old, new, _PROGRAM]),
        **kwargs
    )
