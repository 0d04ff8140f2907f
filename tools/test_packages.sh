#!/usr/bin/env bash
# Builds both packages, and tries them where there is no source tree. The tarball's program, and a
# sharded test of each macro, are also run in a minimal root.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh
install_debian_packages bubblewrap lintian
install_npm_packages
root=$PWD
in_minimal_root=$root/tools/packaging/in_minimal_root.sh

# try_installed PREFIX
try_installed() {
  local wiretape=$1/bin/wiretape
  rm -f ./*.html
  "$wiretape" simulate --duration 2 -o mesh.wtape
  "$wiretape" check mesh.wtape
  "$wiretape" report mesh.wtape -o incident.html
  "$wiretape" certify --testee "python3 -B $1/share/wiretape/testees/python/testee.py" \
    --filter EntityForget --html certificate.html
  grep -q 'class TimelineView' incident.html
  grep -q 'function versionMatrix' certificate.html
  ls "$1"/share/wiretape/{hooks/{bedrock-protocol.js,csharp/RecordingTransport.cs},testees/{npm/serve.js,csharp/TesteeHost.cs}} \
    "$1"/share/doc/wiretape/notices/{data,libssl,rapidjson}.txt >/dev/null
  NODE_PATH=$root/node_modules "$wiretape" certify --list --filter /RemoveActor/ \
    --testee "node $1/share/wiretape/testees/npm/serenityjs.js" >/dev/null
  [[ $(MANWIDTH=200 man --local-file "$1/share/man/man1/wiretape.1.gz") == *"--min-decoded PERCENT"* ]]
  [[ $(completions "$1" mi) == minimize ]]
  [[ $(completions "$1" check --thr) == --threads ]]
}

# completions PREFIX WORD...: what bash would offer for the last of the words.
completions() (
  # shellcheck disable=SC1091  # It is made by package.sh.
  source "$1/share/bash-completion/completions/wiretape"
  COMP_WORDS=(wiretape "${@:2}")
  COMP_CWORD=$(($# - 1))
  _wiretape
  echo "${COMPREPLY[@]}"
)

# try_in_minimal_root PREFIX: the inputs need each of the libraries, and UTF-16.
try_in_minimal_root() {
  local wiretape=$1/bin/wiretape said
  cp "$root"/corpora/{beta/captures/betrock-lo,bedrock/captures/2193-snappy-plain-lossy,java/captures/squid-1.8.8-lo}.pcap .
  rm incident.html
  "$in_minimal_root" "$wiretape" check mesh.wtape ./*.pcap
  "$in_minimal_root" "$wiretape" certify --testee "$wiretape testee" --filter /beta/
  "$in_minimal_root" "$wiretape" report mesh.wtape -o incident.html
  grep -q 'class TimelineView' incident.html
  said=$("$in_minimal_root" "$wiretape" record --interface lo -o never.wtape 2>&1 || true)
  [[ $said == *"that needs libpcap"* ]] || fail "without libpcap, --interface says: $said"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tools/package.sh "$work"
./bazelw test --strategy=TestRunner=local --nocache_test_results --run_under="$in_minimal_root" \
  //cli/tests/macros:all

cd "$work"
lintian --allow-root --fail-on error ./*.deb
dpkg-deb --extract ./*.deb from-deb
tar --extract --file ./*.tar.gz
try_installed from-deb/usr
try_installed wiretape_*/
try_in_minimal_root wiretape_*/
