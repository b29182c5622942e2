# shellcheck shell=bash
# Finds or installs the tools that the scripts need. Source it from the root of the checkout.
# A tool on PATH is used as it is. The rest go in a cache, prebuilt where that is possible.

cache=${HEADROOM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/headroom}
export PATH=$cache/bin:$PATH:$cache/conda/bin

have() { command -v "$1" >/dev/null; }
say() { printf '==> %s\n' "$*" >&2; }
die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Installs conda-forge packages into the cache. Fails if there is no conda of any kind.
from_conda() {
  local conda action=create
  [ -d "$cache/conda/conda-meta" ] && action=install
  for conda in micromamba mamba conda; do
    if have $conda; then
      say "Installing $* from conda-forge into $cache"
      $conda $action --yes --quiet --prefix "$cache/conda" --override-channels --channel conda-forge "$@" >&2
      return
    fi
  done
  return 1
}

# Installs Debian packages. Fails where that would need a password.
from_apt() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  have apt-get || return 1
  if [ "$(id -u)" != 0 ]; then
    sudo --non-interactive true 2>/dev/null || return 1
    as_root=(sudo "${as_root[@]}")
  fi
  say "Installing $* with apt"
  "${as_root[@]}" apt-get update -qq && "${as_root[@]}" apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

from_cargo() {
  say "Building $1 into $cache. This takes some minutes, once."
  cargo install --root "$cache" "$@"
}

need_rust() {
  have cargo || die "Rust is not installed. Get it from https://rustup.rs and run this again."
}

need_wasm_target() {
  local target=wasm32-unknown-unknown
  [ -d "$(rustc --print target-libdir --target $target)" ] && return
  say "Adding Rust's $target target"
  rustup target add $target || die "Install Rust's standard library for $target, and run this again."
}

# Keeps this machine's folders out of the site, where they would stand in the messages of panics.
hide_builder_paths() {
  local folder flags=(--cfg erase_components "--remap-path-prefix=$(rustc --print sysroot)=rust")
  cargo fetch --locked --quiet --target wasm32-unknown-unknown
  for folder in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
    flags+=("--remap-path-prefix=$folder=crates")
  done
  # This variable replaces the flags of .cargo/config.toml. Unlike the others, it allows spaces in a path.
  CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
  export CARGO_ENCODED_RUSTFLAGS
}

need_site_tools() {
  need_rust
  need_wasm_target
  have trunk || from_conda trunk=0.21.14 || from_cargo trunk --version 0.21.14 --locked

  # The command must be of the very version of the crate.
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"$/\1/p;}' Cargo.lock)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
    from_cargo wasm-bindgen-cli --version "$version" --bin wasm-bindgen

  # Trunk reads this variable as "true" or "false", and refuses the usual "1".
  [ -z "${NO_COLOR:-}" ] || export NO_COLOR=true
}

need_node_modules() {
  have npm || from_conda 'nodejs>=20' || die "The browser tests need Node.js 20 or later, with npm."
  [ tests/browser/node_modules -nt tests/browser/package-lock.json ] ||
    npm ci --prefix tests/browser --no-audit --no-fund --loglevel error
}

# Sets the variable $1 to the first of the programs after $2 that exists, installing Debian's package $2 if none does.
need_browser() {
  local variable=$1 package=$2 program
  shift 2
  for program in "${!variable:-}" "$@"; do
    if [ -n "$program" ] && have "$program"; then
      export "$variable=$(command -v "$program")"
      return
    fi
  done
  from_apt "$package" fonts-liberation && export "$variable=$(command -v "$package")"
}

# Chromium's headless shell is the same engine without the windows, which take a third of the tests' time.
need_browsers() {
  need_browser CHROMIUM chromium-headless-shell chromium-headless-shell chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" || need_browser CHROMIUM chromium ||
    die "The browser tests need Chromium or Chrome. Install one, or set CHROMIUM to its path."
  need_browser FIREFOX firefox-esr firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox ||
    say "Firefox was not found, so its test will be skipped. Install it, or set FIREFOX to its path."
}
