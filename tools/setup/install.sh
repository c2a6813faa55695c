# Installs what tools/dev needs. Source it from the root of the checkout.
# shellcheck shell=bash

BUILD_PACKAGES=(g++ git pkg-config ccache python3 python3-venv libffi-dev libfmt-dev libsimdjson-dev
  libxxhash-dev nlohmann-json3-dev libcli11-dev)
TEST_PACKAGES=(binutils catch2 clang libclang-rt-dev cmake python3-dev graphviz jq)
BENCH_PACKAGES=(libmlir-16-dev llvm-16-dev)

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

apt_lists_are_fresh=
refresh_apt() {
  [ -n "$apt_lists_are_fresh" ] || as_root apt-get update -qq || true
  apt_lists_are_fresh=yes
}

is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

apt_offers() {
  command -v apt-get >/dev/null && refresh_apt && apt-get install --simulate "$@" >/dev/null 2>&1
}

# Without apt, the build itself says which of these is missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  [ ${#missing[@]} = 0 ] && return
  echo "Installing ${missing[*]}"
  refresh_apt
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Usage: install_python_tools build|test
install_python_tools() {
  local stamp=.venv/installed-$1
  [ -x .venv/bin/python ] || python3 -m venv .venv
  PATH=$PWD/.venv/bin:$PATH
  cat tools/setup/*.txt | cmp -s - "$stamp" && return
  echo "Installing the $1 tools in .venv"
  python -m pip install --quiet --disable-pip-version-check -r "tools/setup/$1.txt"
  cat tools/setup/*.txt >"$stamp"
}

has_rust() {
  local minor
  minor=$(rustc --version 2>/dev/null | cut -d. -f2)
  [ "${minor:-0}" -ge 85 ] && cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1
}

# The crates need Rust 1.85, which Debian 12 and Ubuntu have under other names than their default.
install_rust() {
  has_rust && return
  if command -v rustup >/dev/null; then
    rustup toolchain install stable --profile minimal --component clippy,rustfmt || true
    export RUSTUP_TOOLCHAIN=stable
    return
  fi
  [ -d /usr/lib/rust-1.85/bin ] && PATH=/usr/lib/rust-1.85/bin:$PATH
  local packages
  for packages in "cargo-web rustfmt-web rust-web-clippy" "cargo-1.85 rustfmt-1.85 rust-1.85-clippy" \
    "cargo rustfmt rust-clippy"; do
    has_rust && return
    # shellcheck disable=SC2086
    apt_offers $packages && install_packages $packages ca-certificates
    [ -d /usr/lib/rust-1.85/bin ] && PATH=/usr/lib/rust-1.85/bin:$PATH
  done
  true
}

has_go() { command -v go >/dev/null; }

install_go() { has_go || install_packages golang-go; }
