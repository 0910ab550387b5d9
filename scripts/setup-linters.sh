#!/usr/bin/env bash
# Makes sure that the Rust in use has Clippy and rustfmt, which rustup's minimal profile leaves out.
set -euo pipefail

sysroot=$(rustc --print sysroot)
if [ -x "$sysroot/bin/cargo-clippy" ] && [ -x "$sysroot/bin/cargo-fmt" ]; then exit 0; fi

toolchain=$(basename "$sysroot")
if rustup run "$toolchain" rustc --version >/dev/null 2>&1; then
    echo "setup: adding Clippy and rustfmt to rustup's $toolchain toolchain" >&2
    rustup component add --toolchain "$toolchain" clippy rustfmt
elif ! { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1; then
    echo "setup: the lints need Clippy and rustfmt. Install them, and run this again." >&2
    exit 1
fi
