#!/usr/bin/env bash
# Usage: in_minimal_root.sh COMMAND...
#
# Runs the command where a remote worker would: in a root that has the C and C++ runtimes, a shell,
# and none of the libraries that wiretape is built with. It sees the present folder. Under
# `bazel test --run_under` it sees a copy of the runfiles, and the folders for the test's results.
set -euo pipefail
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

runtime_files() {
  local programs=(/bin/{sh,bash} /usr/bin/{cp,env,rm,touch})
  dpkg-query --listfiles "libc6:$(dpkg --print-architecture)" | grep -E '/gconv/(UTF-16.so|gconv-modules)$'
  printf '%s\n' "${programs[@]}"
  ldd "${programs[@]}" "$(g++ -print-file-name=libstdc++.so.6)" | grep -v ':$' | grep -o '/[^ ]*'
  echo "/usr/lib/$(g++ -print-multiarch)/libstdc++.so.6"
}

runtime_files | sort -u | xargs cp --dereference --parents --target-directory="$root"
if find "$root" -type f | grep -E '/lib(crypto|fmt|minizip|pcap|snappy|xxhash|z|zstd)\.so'; then
  echo "the root has those libraries, and so would prove nothing" >&2
  exit 2
fi

mounts=(--bind "$PWD" "$PWD")
if [[ -n ${TEST_SRCDIR:-} ]]; then
  # The runfiles are links, and a remote worker gets only what they point to.
  cp --recursive --dereference --parents "$TEST_SRCDIR" "$root"
  results=$(dirname "$XML_OUTPUT_FILE")
  mounts=(--bind "$results" "$results" --bind "$TEST_TMPDIR" "$TEST_TMPDIR")
fi
bwrap --bind "$root" / --dev /dev --proc /proc "${mounts[@]}" --chdir "$PWD" \
  --unshare-net --setenv PATH /usr/bin:/bin -- "$@"
