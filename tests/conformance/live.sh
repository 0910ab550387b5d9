#!/usr/bin/env bash
# Holds `check` to conda-forge's CoreDNS, or says why it cannot.
set -euo pipefail

RELEASE=1.8.4
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/corefile-migrate/coredns-$RELEASE

skip() {
    echo "skipped the live run of CoreDNS: $*"
    exit 0
}

[ "$(uname)" = Linux ] || skip "it needs Linux's network namespaces"
if [ ! -x "$prefix/releases/$RELEASE" ]; then
    command -v micromamba >/dev/null || skip "micromamba, which would install $RELEASE, is missing"
    echo "setup: installing CoreDNS $RELEASE into $prefix" >&2
    micromamba create -y -q -p "$prefix" -c conda-forge "coredns=$RELEASE" >&2 || skip "$RELEASE could not be installed"
    install -D "$prefix/bin/coredns" "$prefix/releases/$RELEASE"
fi

COREDNS_BINARIES=$prefix/releases cargo run --locked --quiet -p corefile-conformance -- live probes listeners tokens
