#!/usr/bin/env bash
# Usage: package.sh [FOLDER]. Builds a .deb and a tarball in FOLDER (default: dist).
set -euo pipefail
output=$(realpath -m "${1:-dist}")
cd "$(dirname "$0")/.."
source tools/setup.sh

install_debian_packages binutils dpkg-dev
./bazelw build //cli:wiretape
program=bazel-bin/cli/wiretape
version=$($program --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
maintainer=${WIRETAPE_MAINTAINER:-The wiretape project <wiretape@packages.invalid>}
mapfile -t compiled_in < <(grep -v '^#' tools/packaging/compiled-in.txt)

umask 022
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
prefix=$stage/root/usr
doc=$prefix/share/doc/wiretape

# save PATH: writes standard input there.
save() { install -D -m 644 /dev/stdin "$1"; }

add_program() {
  install -D "$program" "$prefix/bin/wiretape"
  strip --remove-section=.comment "$prefix/bin/wiretape"
  python3 -B tools/packaging/from_help.py "$program" man | gzip -9n | save "$prefix/share/man/man1/wiretape.1.gz"
  python3 -B tools/packaging/from_help.py "$program" bash | save "$prefix/share/bash-completion/completions/wiretape"
}

add_documents() {
  local file package
  for file in LICENSE README.md docs/* corpora/README.md core/java/entity_data/{README.md,LICENSE-azalea.txt}; do
    save "$doc/$file" <"$file"
  done
  save "$doc/copyright" <tools/packaging/copyright
  save "$doc/notices/data.txt" <third_party/data-notices.txt
  for package in "${compiled_in[@]}"; do
    save "$doc/notices/${package%-dev}.txt" <"/usr/share/doc/$package/copyright"
  done
}

add_hooks_and_testees() {
  local file
  for file in hooks/*.js hooks/csharp/* testees/python/*.py testees/npm/*.{js,known} \
    testees/csharp/*.{cs,csproj,targets}; do
    save "$prefix/share/wiretape/$file" <"$file"
  done
}

add_debian_files() {
  local depends built_using
  gzip -9n <<EOF | save "$doc/changelog.gz"
wiretape ($version) unstable; urgency=medium

  * Version $version. README.md says what it does.

 -- $maintainer  $(date --rfc-email --utc --date="@${SOURCE_DATE_EPOCH:-$(date +%s)}")
EOF
  save "$prefix/share/lintian/overrides/wiretape" <tools/packaging/lintian-overrides

  # dpkg-shlibdeps insists on this file, and needs nothing from it.
  save "$stage/debian/control" </dev/null
  depends=$(cd "$stage" && dpkg-shlibdeps -O root/usr/bin/wiretape | cut -d= -f2-)
  built_using=$(dpkg-query -W -f '${source:Package} (= ${source:Version})\n' "${compiled_in[@]}" | sort -u)
  save "$stage/root/DEBIAN/control" <<EOF
Package: wiretape
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$prefix" | cut -f1)
Depends: $depends
Recommends: libpcap0.8
Built-Using: ${built_using//$'\n'/, }
Section: net
Priority: optional
Description: record, replay and check the protocols that replicate game entities
 wiretape handles Nebula's server meshing, and Minecraft Bedrock, Java and Beta.
 One schema file adds another protocol. Only capturing from an interface needs
 libpcap.
EOF
  (cd "$stage/root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
}

add_program
add_documents
add_hooks_and_testees

name=wiretape_${version}_$architecture
mkdir -p "$output"
tar --create --gzip --sort=name --owner=0 --group=0 --file "$output/$name.tar.gz" \
  --directory "$stage/root" --transform "s/^usr/$name/" usr
add_debian_files
dpkg-deb --root-owner-group --build "$stage/root" "$output/$name.deb" >/dev/null
printf '%s\n' "$output/$name".{deb,tar.gz}
