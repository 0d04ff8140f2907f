"""Stands in for rules_python, which Bazel's built-in toolchains load and would download."""

# buildifier: disable=native-py
def py_binary(name, **kwargs):
    native.py_binary(name = name, **kwargs)

# buildifier: disable=native-py
def py_library(name, **kwargs):
    native.py_library(name = name, **kwargs)

# buildifier: disable=native-py
def py_test(name, **kwargs):
    native.py_test(name = name, **kwargs)
