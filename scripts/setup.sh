#!/usr/bin/env bash
# Installs what is missing of the Rust and WebAssembly toolchain, and prints the PATH that finds it.
# Tools live in the user's cache folder, keyed by version, so that every checkout shares them.
set -euo pipefail

RUST=1.96.0
TRUNK=0.21.14
WASM_PACK=0.14.0
WASM_OPT=0.116.1
root=$(cd "$(dirname "$0")/.." && pwd)
WASM_BINDGEN=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' "$root/Cargo.toml")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/corefile-migrate

say() { echo "setup: $*" >&2; }
has() { command -v "$1" >/dev/null; }
targets_wasm() { has rustc && [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown 2>/dev/null)" ]; }

# cargo_tool COMMAND CRATE VERSION
cargo_tool() {
    local dir=$cache/$1-$3
    if [ ! -x "$dir/bin/$1" ]; then
        say "compiling $2 $3 into $dir (once; it takes a few minutes)"
        # Light optimisation halves the wait, and these tools run for seconds at most.
        CARGO_PROFILE_RELEASE_OPT_LEVEL=1 cargo install --locked "$2" --version "$3" --root "$dir" >&2
    fi
    PATH=$dir/bin:$PATH
}

if ! targets_wasm; then
    if [ -d "$cache/rust-$RUST/lib/rustlib/src" ]; then
        PATH=$cache/rust-$RUST/bin:$PATH
    elif has micromamba; then
        say "installing Rust $RUST with the wasm32 target into $cache/rust-$RUST"
        micromamba create -y -q -p "$cache/rust-$RUST" -c conda-forge \
            "rust=$RUST" "rust-std-wasm32-unknown-unknown=$RUST" "rust-src=$RUST" trunk wasm-pack binaryen >&2
        PATH=$cache/rust-$RUST/bin:$PATH
    elif has rustup; then
        if ! rustup run "$RUST" rustc --version >/dev/null 2>&1 || ! RUSTUP_TOOLCHAIN=$RUST targets_wasm; then
            say "installing Rust $RUST with the wasm32 target, through rustup"
            rustup toolchain install "$RUST" --no-self-update -t wasm32-unknown-unknown -c rust-src,clippy,rustfmt >&2
        fi
        PATH=$(dirname "$(rustup which --toolchain "$RUST" rustc)"):$PATH
    else
        say "no Rust that can target wasm32. Install rustup (https://rustup.rs) or micromamba, and run this again."
        exit 1
    fi
fi

if ! has npm; then
    if [ ! -x "$cache/node/bin/npm" ]; then
        has micromamba || { say "Node.js is missing. Install version 20 or later, and run this again."; exit 1; }
        say "installing Node.js into $cache/node"
        micromamba create -y -q -p "$cache/node" -c conda-forge 'nodejs>=20' >&2
    fi
    PATH=$cache/node/bin:$PATH
fi

if ! has xz; then
    if [ ! -x "$cache/xz/bin/xz" ]; then
        has micromamba || { say "xz is missing. Install it with your package manager, and run this again."; exit 1; }
        say "installing xz into $cache/xz"
        micromamba create -y -q -p "$cache/xz" -c conda-forge xz >&2
    fi
    PATH=$cache/xz/bin:$PATH
fi

[ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $WASM_BINDGEN" ] ||
    cargo_tool wasm-bindgen wasm-bindgen-cli "$WASM_BINDGEN"
has trunk || cargo_tool trunk trunk "$TRUNK"
has wasm-pack || cargo_tool wasm-pack wasm-pack "$WASM_PACK"
has wasm-opt || cargo_tool wasm-opt wasm-opt "$WASM_OPT"

echo "$PATH"
