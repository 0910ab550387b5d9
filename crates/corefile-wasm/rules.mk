NPM_PACKAGE := crates/corefile-wasm/npm

.PHONY: package package-types lint-package

package: package-types build-modules
	node --import tsx scripts/optimise-package.ts $(NPM_PACKAGE)/generated
	cd $(NPM_PACKAGE) && rm -rf dist && npx tsc
	cp $(NPM_PACKAGE)/generated/engine.js $(NPM_PACKAGE)/generated/*.wasm $(NPM_PACKAGE)/dist/generated/
	cp LICENSE $(NPM_PACKAGE)/
	rm -rf target/package/corefile-migrate-*.tgz && mkdir -p target/package
	cd $(NPM_PACKAGE) && npm pack --loglevel warn --pack-destination "$(CURDIR)/target/package"

# What index.ts imports: the wasm with its glue, the declarations of the Rust types, and the codes with their prose.
package-types: $(NPM_PACKAGE)/node_modules
	cargo build --locked -p corefile-wasm --target wasm32-unknown-unknown --profile wasm
	wasm-bindgen --target web --experimental-reset-state-function --out-dir $(NPM_PACKAGE)/generated --out-name engine \
		$(or $(CARGO_TARGET_DIR),target)/wasm32-unknown-unknown/wasm/corefile_wasm.wasm
	cargo run --locked --quiet -p corefile-wasm --features typescript --example declarations \
		> $(NPM_PACKAGE)/generated/types.ts
	cargo run --locked --quiet -p corefile-wasm --features typescript --example codes > $(NPM_PACKAGE)/generated/codes.ts

lint: lint-package

lint-package: linters package-types
	cargo clippy --locked -p corefile-wasm --all-targets --target wasm32-unknown-unknown -- -D warnings
	$(NPM_PACKAGE)/node_modules/.bin/biome ci --error-on-warnings --config-path $(NPM_PACKAGE)/lint.json \
		$(wildcard $(NPM_PACKAGE)/*.ts) $(wildcard tests/package/*.ts tests/package/app/*.ts)
	cd $(NPM_PACKAGE) && npx tsc --noEmit

$(NPM_PACKAGE)/node_modules: $(NPM_PACKAGE)/package-lock.json
	cd $(NPM_PACKAGE) && npm ci --no-audit --no-fund && touch node_modules
