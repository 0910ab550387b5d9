.PHONY: test-other-browsers test-firefox test-webkit other-browsers-types webkit

FIREFOX_VERSION := 157.0
GECKODRIVER_VERSION := 0.37.1
FIREFOX_HOME := $(TOOL_CACHE)/firefox-$(FIREFOX_VERSION)-geckodriver-$(GECKODRIVER_VERSION)
TEST_MAIN_PATH := node --import tsx --test --test-reporter=spec tests/other-browsers/main-path.test.ts

test-other-browsers: test-firefox test-webkit

test-firefox: site other-browsers-types $(FIREFOX_HOME)/bin/geckodriver
	ENGINE=firefox FIREFOX_HOME=$(FIREFOX_HOME) $(TEST_MAIN_PATH)

# WebKitGTK has no headless mode.
test-webkit: site other-browsers-types webkit
	ENGINE=webkit xvfb-run --auto-servernum --server-args="-screen 0 1400x1000x24" $(TEST_MAIN_PATH)

# `make lint` cannot check these types, since it does not install Selenium.
other-browsers-types: test-modules tests/other-browsers/node_modules
	npx tsc --project tests/other-browsers

tests/other-browsers/node_modules: tests/other-browsers/package-lock.json
	cd tests/other-browsers && npm ci --ignore-scripts --no-audit --no-fund && touch node_modules

$(FIREFOX_HOME)/bin/geckodriver:
	micromamba create -y -q -p $(FIREFOX_HOME) -c conda-forge firefox=$(FIREFOX_VERSION) geckodriver=$(GECKODRIVER_VERSION)

webkit:
	@tests/other-browsers/setup-webkit.sh
