#!/usr/bin/env bash
# Usage: update.sh [VERSION]. Installs that version of minecraft-data (default: the pinned one), writes
# the Java and Bedrock schemas from it, and tests that they compile and that nothing released changes.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh

install_npm_packages
if (($#)); then npm install --ignore-scripts --save-exact "minecraft-data@$1"; fi
node tools/minecraft_data/convert.js
tools/update_docs.sh
./bazelw test //core/java:codec_test //core/bedrock:codec_test //cli/tests:golden_test
