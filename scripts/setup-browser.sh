#!/usr/bin/env bash
# Makes sure that Chromium and its driver are on PATH, for the browser tests.
set -euo pipefail

has() { command -v "$1" >/dev/null; }
if { has chromium || has chromium-browser || has google-chrome; } && has chromedriver; then exit 0; fi

if has apt-get && { [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null; }; then
    echo "setup: installing chromium and chromium-driver" >&2
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium chromium-driver
else
    echo "setup: the browser tests need Chromium and chromedriver on PATH. Install them, and run this again." >&2
    exit 1
fi
