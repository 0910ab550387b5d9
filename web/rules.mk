.PHONY: serve site lint-web test-web

PORT ?= 8080
WASM := --locked -p corefile-web --target wasm32-unknown-unknown

build: site
lint: lint-web
test: test-web

site: crates build-modules
	trunk build --release --offline

# Trunk prints the address once the page is built.
serve: crates build-modules
	trunk serve --release --offline --port $(PORT)

lint-web: linters test-modules
	cargo clippy $(WASM) --all-targets -- -D warnings
	npx biome ci --error-on-warnings
	npx tsc

test-web: browser
	$(TEST_IN_BROWSER) -p corefile-web --test browser
