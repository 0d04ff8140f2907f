#!/usr/bin/env bash
# The body of wiretape_conformance_test. Usage: run_conformance_test.sh RUNNER FLAG...
set -euo pipefail
runner=$1
shift

[[ -z ${TEST_SHARD_STATUS_FILE:-} ]] || touch "$TEST_SHARD_STATUS_FILE"
[[ -z ${TESTBRIDGE_TEST_ONLY:-} ]] || set -- "$@" --filter "$TESTBRIDGE_TEST_ONLY"
exec "./$runner" certify "$@" --junit "$XML_OUTPUT_FILE" \
  --shards "${TEST_TOTAL_SHARDS:-1}" --shard "${TEST_SHARD_INDEX:-0}"
