#!/usr/bin/env bash
# Runs every formatter and linter. With --fix, rewrites the formatting and checks nothing.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh

install_debian_packages clang-format-19 clang-tidy-19 git shellcheck
linters=$cache/linters
[[ -x $linters/bin/mypy ]] ||
  install_conda_packages "$linters" buildifier=8.5.1 ruff=0.16.9 mypy ||
  fail "the linters are installed with micromamba, mamba or conda; put one of them on PATH"
install_npm_packages

# each 'PATTERN...' COMMAND...: runs the command on the files that match.
each() {
  local patterns
  read -ra patterns <<<"$1"
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0r "${@:2}"
}

cpp='*.cc *.h'
starlark='*BUILD *WORKSPACE *.bzl'
web='*.js *.css'

if [[ ${1:-} == --fix ]]; then
  each "$cpp" clang-format-19 -i
  each "$starlark" "$linters/bin/buildifier"
  "$linters/bin/ruff" check --quiet --fix-only
  "$linters/bin/ruff" format --quiet
  each "$web" npx prettier --log-level warn --write
  exit
fi

each "$cpp" clang-format-19 --dry-run --Werror
# The native shell and C++ provider symbols need rule sets that Debian does not package.
each "$starlark" "$linters/bin/buildifier" -mode=check -lint=warn \
  -warnings=-native-sh-test,-native-sh-binary,-native-cc-info
each '*.sh bazelw .ci/run' shellcheck --external-sources
"$linters/bin/ruff" check
"$linters/bin/ruff" format --check
each '*.py :!*_test.py :!cli/tests' "$linters/bin/mypy" --strict
each "$web" npx prettier --log-level warn --check
npx eslint .
npx tsc
npx tsc --project conformance/report/page
./bazelw build --config=lint //...
