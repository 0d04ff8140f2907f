#!/usr/bin/env bash
# Usage: settings.sh FOLDER. Prints the lines of a .bazelrc with which Bazel 7 downloads nothing.
# They name Debian's rule sets, and modules that this makes in FOLDER. Without those sets it prints
# only an empty `offline` configuration.
set -euo pipefail
modules=$1
here=$(cd "$(dirname "$0")" && pwd)
rules_cc=/usr/share/bazel/rules/cc
skylib=/usr/share/bazel/tools/skylib
platforms=/usr/share/bazel/tools/platforms

echo "common:offline --lockfile_mode=off"
[[ -d $rules_cc && -d $skylib && -d $platforms ]] || exit 0

# These are for a WORKSPACE.
echo "common --override_repository=rules_cc=$rules_cc"
echo "common --override_repository=bazel_skylib=$skylib"
echo "common --override_repository='rules_python=$here/rules_python'"

# module NAME [PATH...]: a module that has nothing but those files and folders.
module() {
  local name=$1 folder=$modules/$1 path
  mkdir -p "$folder"
  [[ -e $folder/MODULE.bazel ]] || echo "module(name = \"$name\")" >"$folder/MODULE.bazel"
  for path in "${@:2}"; do
    [[ -e $folder/${path##*/} ]] || ln -sfn "$path" "$folder/${path##*/}"
  done
  echo "common:offline --override_module='$name=$folder'"
}

# Debian's own MODULE.bazel files ask for more modules, or are missing.
module rules_cc "$rules_cc/cc"
module platforms "$platforms"/{BUILD,cpu,os}
module rules_python "$here/rules_python/python"

# Debian's platforms are too old to describe the host.
host=$modules/platforms/host
if [[ ! -e $host/BUILD ]]; then
  mkdir -p "$host"
  constraints="[\"@platforms//cpu:$(uname -m)\", \"@platforms//os:linux\"]"
  echo "HOST_CONSTRAINTS = $constraints" >"$host/constraints.bzl"
  echo "platform(name = \"host\", constraint_values = $constraints, visibility = [\"//visibility:public\"])" >"$host/BUILD"
fi

# Bazel's built-in tools name these. Building C++ and running tests loads nothing from them.
for name in apple_support buildozer protobuf rules_java rules_license rules_proto zlib; do
  module "$name"
done
