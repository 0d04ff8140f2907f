#!/usr/bin/env bash
# Tests the example workspace as it is, and then against a git URL of this working tree.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
source tools/setup.sh
install_debian_packages git

test_workspace() (
  cd "$1"
  trap '"$root/bazelw" shutdown' EXIT
  "$root/bazelw" test //...
)

test_workspace examples/workspace

# The same place each time, so that Bazel keeps one output base for it.
work=$cache/example-from-git
rm -rf "$work"
mkdir -p "$work/wiretape"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$work/wiretape"
cd "$work/wiretape"
git init --quiet --initial-branch=main
git add --all
git -c user.name=test -c user.email= commit --quiet --no-gpg-sign --message=snapshot
cp -r examples/workspace "$work/game"
cat >"$work/game/WORKSPACE" <<EOF
load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")

git_repository(name = "wiretape", remote = "file://$work/wiretape", commit = "$(git rev-parse HEAD)")
EOF
test_workspace "$work/game"
