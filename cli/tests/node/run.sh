#!/usr/bin/env bash
# Runs the tests that need npm packages: real clients and servers, and the pages in a browser.
set -euo pipefail
cd "$(dirname "$0")/../../.."
source tools/setup.sh

install_npm_packages
command -v "${CHROMIUM:-chromium}" >/dev/null || install_debian_packages chromium
./bazelw build //cli:wiretape
# mineflayer leaves timers running for half a minute.
node --test --test-force-exit --test-reporter=spec cli/tests/node/*.test.js
