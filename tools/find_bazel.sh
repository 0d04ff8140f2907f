# Finds or installs Bazel, for bazelw. Source this file after setup.sh.
# shellcheck shell=bash

# Prints the first Bazelisk on PATH, or Bazel of the major version of $1.
bazel_on_path() {
  local candidate
  command -v bazelisk && return
  while IFS= read -r candidate; do
    if [[ $(USE_BAZEL_VERSION=$1 "$candidate" --version 2>/dev/null) == "bazel ${1%%.*}."* ]]; then
      echo "$candidate"
      return
    fi
  done < <(type -ap bazel)
  return 1
}

# download_bazel VERSION FILE: saves the official release, unless it lacks the checksum that we know.
download_bazel() {
  local processor release expected actual partial=$2.$$
  processor=$(uname -m)
  release=bazel-$1-linux-${processor/aarch64/arm64}
  expected=$(awk -v name="$release" '$2 == name { print $1 }' "${BASH_SOURCE[0]%/*}/bazel-checksums.txt")
  [[ -n $expected ]] || fail "tools/bazel-checksums.txt does not have $release; put Bazel $1 on PATH"

  local url=${WIRETAPE_BAZEL_MIRROR:-https://github.com/bazelbuild/bazel/releases/download}/$1/$release
  command -v curl >/dev/null || install_debian_packages ca-certificates curl
  say "downloading $url"
  mkdir -p "${2%/*}"
  if ! curl --fail --silent --show-error --location --connect-timeout 30 \
    --speed-limit 1 --speed-time 60 --output "$partial" "$url"; then
    rm -f "$partial"
    fail "could not download Bazel; set WIRETAPE_BAZEL_MIRROR, or put Bazel $1 or Bazelisk on PATH"
  fi
  actual=$(sha256sum <"$partial" | cut -d' ' -f1)
  if [[ $actual != "$expected" ]]; then
    rm -f "$partial"
    fail "$url has the checksum $actual, and should have $expected; it was not run"
  fi
  { chmod +x "$partial" && mv "$partial" "$2"; } || fail "could not save Bazel as $2"
}

# find_bazel VERSION FOLDER: prints the path of a Bazel, which it installs in FOLDER if it must.
find_bazel() {
  local own=$2/bin/bazel
  bazel_on_path "$1" && return
  [[ -x $own ]] || install_conda_packages "$2" "bazel=$1" || download_bazel "$1" "$own"
  echo "$own"
}
