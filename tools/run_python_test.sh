#!/usr/bin/env bash
# Runs one Python test file under `bazel test`, with the shared harness importable.
set -euo pipefail
PYTHONPATH=cli/tests PYTHONDONTWRITEBYTECODE=1 exec python3 -m unittest --verbose "$(basename "$1" .py)"
