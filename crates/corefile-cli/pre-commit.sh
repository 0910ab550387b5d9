#!/bin/sh
# The pre-commit hook: builds `corefile` in pre-commit's clone of this repository, once, and runs its check.
exec cargo run --quiet --locked --release --manifest-path "$(dirname "$0")/Cargo.toml" --bin corefile -- check "$@"
