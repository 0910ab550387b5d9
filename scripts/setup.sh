#!/usr/bin/env bash
# Installs what is missing of the tools that build the page, and prints the PATH that finds them.
# Tools live in the user's cache folder, keyed by version, so that every checkout shares them.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/corefile-migrate

OLDEST_RUST=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' "$root/Cargo.toml")
OLDEST_NODE=20.16
# The versions to install where the user has none that will do.
RUST=1.96.0
TRUNK=0.21.14
WASM_BINDGEN=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' "$root/Cargo.toml")
WASM_TARGET=wasm32-unknown-unknown

say() { echo "setup: $*" >&2; }
has() { command -v "$1" >/dev/null; }

# is_at_least VERSION COMMAND...
is_at_least() {
    local found
    found=$("${@:2}" --version 2>/dev/null | grep -Eo '[0-9]+(\.[0-9]+)+' | head -n 1) || return 1
    printf '%s\n' "$1" "$found" | sort -C -V
}

has_usable_rust() {
    is_at_least "$OLDEST_RUST" rustc && [ -d "$(rustc --print target-libdir --target $WASM_TARGET 2>/dev/null)" ]
}

use_rust_from_conda() {
    local dir=$cache/rust-$RUST
    if [ ! -x "$dir/bin/rustc" ]; then
        say "installing Rust $RUST with the wasm32 target, Trunk and wasm-opt into $dir"
        micromamba create -y -q -p "$dir" -c conda-forge "rust=$RUST" "rust-std-$WASM_TARGET=$RUST" trunk binaryen >&2
    fi
    PATH=$dir/bin:$PATH
}

use_rust_from_rustup() {
    local toolchain=stable
    is_at_least "$OLDEST_RUST" rustup run stable rustc || toolchain=$RUST
    if ! is_at_least "$OLDEST_RUST" rustup run $toolchain rustc; then
        say "installing Rust $toolchain through rustup, since no stable Rust $OLDEST_RUST or later is there"
        rustup toolchain install $toolchain --no-self-update --profile minimal >&2
    fi
    PATH=$(dirname "$(rustup which --toolchain $toolchain rustc)"):$PATH
    if ! has_usable_rust; then
        say "adding the wasm32 target to rustup's $toolchain toolchain"
        rustup target add --toolchain $toolchain $WASM_TARGET >&2
    fi
}

use_node_from_conda() {
    if [ ! -x "$cache/node/bin/npm" ]; then
        has micromamba || { say "install Node.js $OLDEST_NODE or later with npm, and run this again."; exit 1; }
        say "installing Node.js into $cache/node"
        micromamba create -y -q -p "$cache/node" -c conda-forge "nodejs>=$OLDEST_NODE" >&2
    fi
    PATH=$cache/node/bin:$PATH
}

# The build can do without it, so a machine without micromamba goes on.
use_wasm_opt_from_conda() {
    if [ ! -x "$cache/binaryen/bin/wasm-opt" ]; then
        has micromamba || return 0
        say "installing wasm-opt into $cache/binaryen"
        micromamba create -y -q -p "$cache/binaryen" -c conda-forge "binaryen>=121" >&2
    fi
    PATH=$cache/binaryen/bin:$PATH
}

# use_cargo_tool COMMAND CRATE VERSION
use_cargo_tool() {
    local dir=$cache/$1-$3
    if [ ! -x "$dir/bin/$1" ]; then
        say "compiling $2 $3 into $dir (once; it takes a few minutes)"
        # These tools run for seconds, so optimising them is not worth the wait.
        # Their default features are TLS and a check for updates, which nothing here uses.
        CARGO_PROFILE_DEV_DEBUG=false cargo install --locked --debug --no-default-features \
            "$2" --version "$3" --root "$dir" >&2
    fi
    PATH=$dir/bin:$PATH
}

if ! has npm || ! is_at_least $OLDEST_NODE node; then use_node_from_conda; fi

if ! has_usable_rust; then
    if [ -x "$cache/rust-$RUST/bin/rustc" ] || has micromamba; then
        use_rust_from_conda
    elif has rustup; then
        use_rust_from_rustup
    else
        say "no Rust $OLDEST_RUST or later that can target wasm32. Install rustup (https://rustup.rs) or micromamba, and run this again."
        exit 1
    fi
fi

if ! has wasm-opt; then use_wasm_opt_from_conda; fi

[ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $WASM_BINDGEN" ] ||
    use_cargo_tool wasm-bindgen wasm-bindgen-cli "$WASM_BINDGEN"
is_at_least "${TRUNK%.*}" trunk || use_cargo_tool trunk trunk "$TRUNK"

echo "$PATH"
