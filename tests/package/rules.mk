.PHONY: test-package test-install

test: test-package test-install

test-package: package browser tests/package/node_modules
	cargo build --locked -p corefile-cli
	cd tests/package && node --import tsx --test *.test.ts
	mkdir -p crates/corefile-wasm/target
	cd tests/package && node --import tsx record.ts > ../../crates/corefile-wasm/target/answers.json
	$(TEST_IN_BROWSER) -p corefile-wasm --lib

test-install: crates
	tests/package/crates.sh

tests/package/node_modules: tests/package/package-lock.json
	cd tests/package && npm ci --no-audit --no-fund && touch node_modules
