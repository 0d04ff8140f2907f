#!/usr/bin/env bash
# Builds both packages, and runs each one's program where there is no source tree.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tools/package.sh "$work"
cd "$work"
dpkg-deb --extract ./*.deb from-deb
tar --extract --file ./*.tar.gz

for prefix in from-deb/usr wiretape_*/; do
  wiretape=$prefix/bin/wiretape
  rm -f ./*.html
  "$wiretape" simulate --duration 2 -o mesh.wtape
  "$wiretape" check mesh.wtape
  "$wiretape" report mesh.wtape -o incident.html
  "$wiretape" certify --testee "python3 -B $prefix/share/wiretape/testees/python/testee.py" \
    --filter EntityForget --html certificate.html
  grep -q 'class TimelineView' incident.html
  grep -q 'function versionMatrix' certificate.html
done
