#!/usr/bin/env bash
# The body of wiretape_trace_test. Usage: run_trace_test.sh WIRETAPE EXIT FLAG... -- TRACE...
set -uo pipefail
wiretape=$1 expected=$2
shift 2
flags=()
while [[ $1 != -- ]]; do
  flags+=("$1")
  shift
done
shift

[[ -z ${TEST_SHARD_STATUS_FILE:-} ]] || touch "$TEST_SHARD_STATUS_FILE"
traces=()
for ((i = ${TEST_SHARD_INDEX:-0} + 1; i <= $#; i += ${TEST_TOTAL_SHARDS:-1})); do traces+=("${!i}"); done
((${#traces[@]} || ${TEST_SHARD_INDEX:-0} == 0)) || exit 0

# An inconclusive verdict is an error in the XML, so it is left out where that is expected.
((expected != 0)) || flags+=(--junit "$XML_OUTPUT_FILE")
"$wiretape" check "${flags[@]}" -- "${traces[@]}"
status=$?
((status == expected)) || echo "wiretape check exited with $status, and this test expects $expected"
((status == expected))
