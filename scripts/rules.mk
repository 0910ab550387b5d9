# SMALL_WASM is the environment in which what a browser downloads is built. It rebuilds the standard library for size and
# makes a panic a bare trap, which saves a tenth of the wasm and keeps the builder's paths out of it. These flags are
# unstable, so they are used only with the Rust that setup.sh installs. Any other Rust gives a larger, equal module.

PINNED_RUST := $(shell sed -n 's/^RUST=//p' scripts/setup.sh)
STD_SOURCE := $(wildcard $(shell rustc --print sysroot)/lib/rustlib/src/rust/library/Cargo.lock)

ifneq ($(and $(STD_SOURCE),$(filter $(PINNED_RUST),$(shell rustc --version))),)
export SMALL_WASM := RUSTC_BOOTSTRAP=1 \
	CARGO_UNSTABLE_BUILD_STD=std,panic_abort CARGO_UNSTABLE_BUILD_STD_FEATURES=optimize_for_size \
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-Zunstable-options -Cpanic=immediate-abort -Zlocation-detail=none -Zfmt-debug=none"
endif
