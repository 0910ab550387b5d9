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

.NOTPARALLEL:
.PHONY: build test lint lint-rust test-native browser crates

build:
test: lint test-native
lint: lint-rust

lint-rust:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings

test-native:
	cargo test --locked --workspace

browser:
	@scripts/setup-browser.sh

# Trunk and wasm-pack run offline, so that they never download tools of their own.
crates:
	cargo fetch --locked
	$(SMALL_WASM) cargo fetch --locked --target wasm32-unknown-unknown

include $(wildcard */rules.mk crates/*/rules.mk tests/*/rules.mk)
endif
