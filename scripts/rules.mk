# SMALL_WASM is the environment in which the modules for download are built. These flags are unstable, so they are used only
# with the Rust that setup.sh installs. Any other Rust builds a module that works alike and is a tenth larger.

PINNED_RUST := $(shell sed -n 's/^RUST=//p' scripts/setup.sh)
STD_SOURCE := $(wildcard $(shell rustc --print sysroot)/lib/rustlib/src/rust/library/Cargo.lock)

# A panic is a bare trap, which also keeps the builder's paths out of the module.
NO_PANIC_TEXT := -Zunstable-options -Cpanic=immediate-abort -Zlocation-detail=none -Zfmt-debug=none
# These trade size for speed, which the browser's own compiler does again.
NO_LOOP_TUNING := -Cllvm-args=-disable-lsr -Cllvm-args=-disable-machine-licm

ifneq ($(and $(STD_SOURCE),$(filter $(PINNED_RUST),$(shell rustc --version))),)
export SMALL_WASM := RUSTC_BOOTSTRAP=1 \
	CARGO_UNSTABLE_BUILD_STD=std,panic_abort CARGO_UNSTABLE_BUILD_STD_FEATURES=optimize_for_size \
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="$(NO_PANIC_TEXT) $(NO_LOOP_TUNING)"
endif
