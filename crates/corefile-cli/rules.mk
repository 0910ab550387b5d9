.PHONY: build-command

build: build-command

build-command:
	cargo build --locked --release -p corefile-cli
