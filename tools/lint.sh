#!/usr/bin/env bash
# Runs every formatter and linter. With --fix, rewrites the formatting and the `deps` of
# BUILD files, and checks nothing. Their settings are in tools/lint/. With --each-file, clang-tidy
# takes each source by itself, and not joined with those of its target as the compiler does.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh

install_debian_packages clang-19 clang-format-19 git shellcheck
# Before version 22, clang-tidy spends two thirds of its time on the system's headers.
linters=$cache/linters-2
[[ -x $linters/bin/mypy ]] ||
  install_conda_packages "$linters" buildifier=8.5.1 clang-tools=22.1.0 ruff=0.16.9 mypy ||
  fail "the linters are installed with micromamba, mamba or conda; put one of them on PATH"
install_npm_packages

# each 'PATTERN...' COMMAND...: runs the command on the files that match.
each() {
  local patterns
  read -ra patterns <<<"$1"
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0r "${@:2}"
}

cpp='*.cc *.h'
starlark='*BUILD *WORKSPACE *MODULE.bazel *.bzl'
web='*.js *.css'
clang_format=(clang-format-19 --style=file:tools/lint/clang-format.yaml)
ruff=("$linters/bin/ruff" --config=tools/lint/ruff.toml)

if [[ ${1:-} == --fix ]]; then
  each "$cpp" "${clang_format[@]}" -i
  each "$starlark" "$linters/bin/buildifier"
  python3 tools/lint/build_deps.py --fix
  each "$starlark" "$linters/bin/buildifier"
  "${ruff[@]}" check --quiet --fix-only
  "${ruff[@]}" format --quiet
  each "$web" npx prettier --log-level warn --write
  exit
fi

each "$cpp" "${clang_format[@]}" --dry-run --Werror
# Loading the C++ provider needs a newer rule set than Debian has.
each "$starlark" "$linters/bin/buildifier" -mode=check -lint=warn \
  -warnings=-native-cc-info
python3 tools/lint/build_deps.py
each '*.sh bazelw .ci/run' shellcheck --external-sources
"${ruff[@]}" check
"${ruff[@]}" format --check
each '*.py :!*_test.py :!cli/tests' "$linters/bin/mypy" --strict
each "$web" npx prettier --log-level warn --check
npx eslint --config tools/lint/eslint.config.js .
npx tsc --project tools/lint
npx tsc --project conformance/report/page
each_file=false
[[ ${1:-} != --each-file ]] || each_file=true
./bazelw build --config=lint //... --aspects_parameters=each_file=$each_file \
  --aspects_parameters=clang_tidy="$linters/bin/clang-tidy" \
  --aspects_parameters=resource_dir="$(clang-19 -print-resource-dir)"
