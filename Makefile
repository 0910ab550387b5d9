# Every target installs what it is missing. Each part of the project keeps its own rules in a
# rules.mk beside it, and adds them to `build`, `lint` and `test`.

ifndef TOOLS_READY
# The tools must be on PATH before any rule runs, so set them up and start again.
.DEFAULT_GOAL := build
.PHONY: $(or $(MAKECMDGOALS),build) with-tools
$(or $(MAKECMDGOALS),build): with-tools ; @:
with-tools:
	@tools=$$(scripts/setup.sh) && PATH="$$tools" TOOLS_READY=1 $(MAKE) --no-print-directory $(MAKECMDGOALS)
else

TEST_IN_BROWSER := CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner WASM_BINDGEN_TEST_TIMEOUT=120 \
	CHROMEDRIVER=$$(command -v chromedriver) cargo test --locked --target wasm32-unknown-unknown

# wasm-opt puts the functions in order by their names, and then strips those itself.
ifneq ($(shell command -v wasm-opt),)
export CARGO_PROFILE_WASM_STRIP := debuginfo
endif

.NOTPARALLEL:
.PHONY: build test lint lint-rust test-native

build:
test: lint test-native
lint: lint-rust

lint-rust: linters
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings

test-native:
	cargo test --locked --workspace

include $(wildcard */rules.mk crates/*/rules.mk tests/*/rules.mk)
endif
