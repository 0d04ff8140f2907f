#!/usr/bin/env bash
# Serves the built-in implementation, but only if it gets the `testee_args` of BUILD word for word.
set -euo pipefail
expected=("two words" "it's \$HOME; \"so\" \`is\` \\ *" "" -- examples/outpost/v{1,2}.wire "--self=${0#./}'")
if [[ ${*@Q} != "${expected[*]@Q}" ]]; then
  echo "expected the arguments ${expected[*]@Q}, and got ${*@Q}" >&2
  exit 1
fi
exec "$WIRETAPE" testee
