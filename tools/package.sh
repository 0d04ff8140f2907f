#!/usr/bin/env bash
# Usage: package.sh [FOLDER]. Builds a .deb and a tarball in FOLDER (default: dist).
set -euo pipefail
output=$(realpath -m "${1:-dist}")
cd "$(dirname "$0")/.."
source tools/setup.sh

install_debian_packages binutils dpkg-dev
./bazelw build //cli:wiretape
version=$(bazel-bin/cli/wiretape --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)

umask 022
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
prefix=$stage/root/usr
install -D --strip bazel-bin/cli/wiretape "$prefix/bin/wiretape"
install -D -m 644 LICENSE "$prefix/share/doc/wiretape/copyright"
for file in README.md docs/* corpora/README.md core/java/entity_data/{README.md,LICENSE-azalea.txt}; do
  install -D -m 644 "$file" "$prefix/share/doc/wiretape/$file"
done
for file in hooks/*.js hooks/csharp/* testees/python/*.py testees/csharp/*.{cs,targets}; do
  install -D -m 644 "$file" "$prefix/share/wiretape/$file"
done

# dpkg-shlibdeps insists on this file, and needs nothing from it.
install -D /dev/null "$stage/debian/control"
depends=$(cd "$stage" && dpkg-shlibdeps -O root/usr/bin/wiretape | cut -d= -f2-)
mkdir -p "$stage/root/DEBIAN" "$output"
cat >"$stage/root/DEBIAN/control" <<EOF
Package: wiretape
Version: $version
Architecture: $architecture
Maintainer: The wiretape project
Installed-Size: $(du -sk "$prefix" | cut -f1)
Depends: $depends
Section: net
Priority: optional
Description: record, replay and check the protocols that replicate game entities
 wiretape handles Nebula's server meshing, and Minecraft Bedrock, Java and Beta.
EOF

name=wiretape_${version}_$architecture
dpkg-deb --root-owner-group --build "$stage/root" "$output/$name.deb" >/dev/null
tar --create --gzip --sort=name --owner=0 --group=0 --file "$output/$name.tar.gz" \
  --directory "$stage/root" --transform "s/^usr/$name/" usr
printf '%s\n' "$output/$name".{deb,tar.gz}
