#!/usr/bin/env bash
# Usage: run.sh [GROUP...]. Measures wiretape beside its baselines; docs/performance.md has the groups.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh

install_debian_packages socat tshark
install_npm_packages
./bazelw build //cli:wiretape //tools/bench:all
python3 -B tools/bench/report.py "$@"
