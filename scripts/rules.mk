# What a rule names as a prerequisite to have it installed. Only the rules that need a tool wait for it.

.PHONY: crates linters browser build-modules test-modules

# Trunk runs offline, so that it never downloads tools of its own.
crates:
	cargo fetch --locked

linters:
	@scripts/setup-linters.sh

browser:
	@scripts/setup-browser.sh

# package.json's `dependencies` build the page, and its `devDependencies` lint and test it.
build-modules: node_modules/.has-build-modules
test-modules: node_modules/.has-test-modules

node_modules/.has-build-modules: package-lock.json
	npm ci --omit=dev --ignore-scripts --no-audit --no-fund
	@touch $@

node_modules/.has-test-modules: package-lock.json
	npm ci --include=dev --ignore-scripts --no-audit --no-fund
	@touch $@ node_modules/.has-build-modules
