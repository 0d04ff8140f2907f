#!/usr/bin/env bash
# The body of wiretape_trace_test.
# Usage: run_trace_test.sh WIRETAPE EXIT FLAG... -- [RECORDING DIFF_FLAG...] -- TRACE...
set -uo pipefail
wiretape=$1 expected=$2
shift 2
flags=()
while [[ $1 != -- ]]; do
  flags+=("$1")
  shift
done
shift
diff_args=()
while [[ $1 != -- ]]; do
  diff_args+=("$1")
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
if ((status != expected)); then
  echo "wiretape check exited with $status, and this test expects $expected"
  exit 1
fi
((${#diff_args[@]})) || exit 0

# The report of a comparison that fails takes the place of that of the check, which passed.
failed=0
for trace in "${traces[@]}"; do
  rm -f "$TEST_TMPDIR/diff.xml"
  "$wiretape" diff --junit "$TEST_TMPDIR/diff.xml" "${diff_args[@]:1}" -- "${diff_args[0]}" "$trace"
  status=$?
  ((status != 0 && status != expected)) || continue
  echo "wiretape diff exited with $status for $trace"
  if ((!failed)); then
    rm -f "$XML_OUTPUT_FILE"
    [[ ! -e $TEST_TMPDIR/diff.xml ]] || cp "$TEST_TMPDIR/diff.xml" "$XML_OUTPUT_FILE"
  fi
  failed=1
done
exit "$failed"
