#!/usr/bin/env bash
# The body of wiretape_compat_test. Usage: run_compat_test.sh WIRETAPE FLAG... -- OLD NEW
set -euo pipefail

# There is one comparison, which the first shard makes.
[[ -z ${TEST_SHARD_STATUS_FILE:-} ]] || touch "$TEST_SHARD_STATUS_FILE"
((${TEST_SHARD_INDEX:-0} == 0)) || exit 0
exec "$1" compat --junit "$XML_OUTPUT_FILE" "${@:2}"
