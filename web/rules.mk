.PHONY: serve site lint-web test-web

PORT ?= 8080
WASM := --locked -p corefile-web --target wasm32-unknown-unknown

build: site
lint: lint-web
test: test-web

node_modules: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

site: crates node_modules
	$(SMALL_WASM) trunk build --release --offline

# Trunk prints the address once the page is built.
serve: crates node_modules
	$(SMALL_WASM) trunk serve --release --offline --port $(PORT)

lint-web: node_modules
	cargo clippy $(WASM) --all-targets -- -D warnings
	npx biome ci --error-on-warnings
	npx tsc

test-web: browser
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner CHROMEDRIVER=$$(command -v chromedriver) \
		WASM_BINDGEN_TEST_TIMEOUT=120 cargo test $(WASM) --test browser
