.PHONY: bench bench-engine lint-bench

bench: bench-engine bench-page

bench-engine: build-command package node_modules
	npx tsx bench/run.ts

lint: lint-bench

lint-bench: node_modules
	npx tsc -p bench
