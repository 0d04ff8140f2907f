#!/usr/bin/env bash
# Runs the suite on each npm library. Each must fail exactly its known failures.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh

install_npm_packages
./bazelw build //cli:wiretape
for known in testees/npm/*.known; do
  bazel-bin/cli/wiretape certify --testee "node ${known%.known}.js" --known-failures "$known" --timeout 60
done
