# Installation helpers shared by bazelw and the other scripts. Source this file.
# shellcheck shell=bash

cache=${XDG_CACHE_HOME:-$HOME/.cache}/wiretape
mkdir -p "$cache"

say() { echo "wiretape: $*" >&2; }

fail() {
  say "$@"
  exit 2
}

# Installs those of the named packages that are missing. Other systems are left to their owners.
install_debian_packages() {
  command -v dpkg-query >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing Debian packages: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 || say "could not update the package lists; trying anyway"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2 ||
    fail "could not install: ${missing[*]}"
}

# install_conda_packages PREFIX SPEC...: fails if there is no installer or it does not succeed.
install_conda_packages() {
  local prefix=$1 installer
  shift
  for installer in micromamba mamba conda; do
    command -v "$installer" >/dev/null || continue
    say "installing $* into $prefix with $installer"
    "$installer" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" >&2
    return
  done
  return 1
}

# Installs what package.json names, unless that is there already. Run it from the repository's root.
install_npm_packages() {
  command -v npm >/dev/null || install_debian_packages nodejs npm
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts >&2
}
