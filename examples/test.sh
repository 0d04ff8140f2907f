#!/usr/bin/env bash
# Tests the example workspace as a WORKSPACE and as a module: as it is, against a git URL of this
# working tree, and with an installed program.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
source tools/setup.sh
install_debian_packages bubblewrap git

# test_both_ways FOLDER ARGUMENT...
test_both_ways() (
  cd "$1"
  trap '"$root/bazelw" shutdown' EXIT
  "$root/bazelw" test --noenable_bzlmod "${@:2}"
  "$root/bazelw" test --config=offline --noenable_workspace "${@:2}"
)

# The tests run as on a remote worker.
test_both_ways examples/workspace //... --strategy=TestRunner=local \
  --run_under="$root/tools/packaging/in_minimal_root.sh"

# The same place each time, so that Bazel keeps one output base for each workspace.
work=$cache/example-from-git
rm -rf "$work"
mkdir -p "$work/wiretape" "$work/bin"
./bazelw build //cli:wiretape
cp bazel-bin/cli/wiretape "$work/bin"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$work/wiretape"
cd "$work/wiretape"
git init --quiet --initial-branch=main
git add --all
git -c user.name=test -c user.email= commit --quiet --no-gpg-sign --message=snapshot
from_git="remote = \"file://$work/wiretape\", commit = \"$(git rev-parse HEAD)\""

cp -r examples/workspace "$work/game"
cat >"$work/game/WORKSPACE" <<EOF
load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")
git_repository(name = "wiretape", $from_git)

load("@wiretape//:installed.bzl", "installed_wiretape")
installed_wiretape(name = "installed_wiretape", path = "$work/bin/wiretape")
EOF
cat >"$work/game/MODULE.bazel" <<EOF
bazel_dep(name = "rules_cc", version = "0.0.11")
bazel_dep(name = "wiretape")
git_override(module_name = "wiretape", $from_git)

installed_wiretape = use_repo_rule("@wiretape//:installed.bzl", "installed_wiretape")
installed_wiretape(name = "installed_wiretape")
EOF
test_both_ways "$work/game" //...

# The compiler is told to fail, so these pass only if nothing is compiled.
PATH=$work/bin:$PATH test_both_ways "$work/game" //:incident_test //:protocol_test \
  --@wiretape//:program=@installed_wiretape//:wiretape --copt=--no-such-flag
