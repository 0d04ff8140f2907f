#!/usr/bin/env bash
# The body of wiretape_conformance_test.
# Usage: run_conformance_test.sh RUNNER WORD... --end-of-testee FLAG...
# The words are the testee's command. There are none if it is linked into the runner.
set -euo pipefail
runner=$1
shift

# wiretape gives the command to /bin/sh.
words=()
while [[ $1 != --end-of-testee ]]; do
  if [[ $1 =~ ^[[:alnum:]_./:,=+@-]+$ ]]; then
    words+=("$1")
  else
    words+=("'${1//\'/\'\\\'\'}'")
  fi
  shift
done
shift
((${#words[@]} == 0)) || set -- --testee "${words[*]}" "$@"

[[ -z ${TEST_SHARD_STATUS_FILE:-} ]] || touch "$TEST_SHARD_STATUS_FILE"
[[ -z ${TESTBRIDGE_TEST_ONLY:-} ]] || set -- "$@" --filter "$TESTBRIDGE_TEST_ONLY"

# A `library` shares the runner's process, and can end it with status 0, even before main. The run
# has reached its verdict only if it has written its XML.
[[ -z ${TEST_PREMATURE_EXIT_FILE:-} ]] || touch "$TEST_PREMATURE_EXIT_FILE"
rm -f "$XML_OUTPUT_FILE"
status=0
"./$runner" certify "$@" --junit "$XML_OUTPUT_FILE" \
  --shards "${TEST_TOTAL_SHARDS:-1}" --shard "${TEST_SHARD_INDEX:-0}" || status=$?
if [[ ! -s $XML_OUTPUT_FILE ]]; then
  echo "the run ended with status $status before it reached a verdict" >&2
  exit $((status == 0 ? 1 : status))
fi
rm -f "${TEST_PREMATURE_EXIT_FILE:-}"
exit "$status"
