#!/usr/bin/env bash
# Makes sure that WebKitGTK's driver and a virtual display are on PATH.
set -euo pipefail

has() { command -v "$1" >/dev/null; }
if has WebKitWebDriver && has xvfb-run; then exit 0; fi

if ! has apt-get || ! { [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null; }; then
    echo "setup: the WebKit test needs WebKitWebDriver and xvfb-run on PATH. Install them, and run this again." >&2
    exit 1
fi
echo "setup: installing webkit2gtk-driver and xvfb" >&2
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends webkit2gtk-driver xvfb xauth
