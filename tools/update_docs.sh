#!/usr/bin/env bash
# Rewrites the pages that are generated from the code.
set -euo pipefail
cd "$(dirname "$0")/.."
./bazelw build //cli:wiretape
for page in rules messages; do
  python3 tools/reference_docs.py bazel-bin/cli/wiretape "$page" >"docs/$page.md"
done
