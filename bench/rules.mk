.PHONY: bench bench-engine lint-bench

bench: bench-engine bench-page

bench-engine: build-command package test-modules
	npx tsx bench/run.ts

lint: lint-bench

lint-bench: test-modules
	npx tsc -p bench
