.PHONY: test-live-coredns

test: test-live-coredns

# The recorded results are replayed by `cargo test`. This starts the one release that conda-forge packages.
test-live-coredns:
	@tests/conformance/live.sh
