.PHONY: test-browser bench-page screenshot

MKDOCS_VERSION := 1.6.1
MATERIAL_VERSION := 9.8.3
TOOL_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/corefile-migrate
MKDOCS_HOME := $(TOOL_CACHE)/mkdocs-$(MKDOCS_VERSION)-material-$(MATERIAL_VERSION)

test: test-browser

$(MKDOCS_HOME)/bin/mkdocs:
	python3 -m venv $(MKDOCS_HOME)
	$(MKDOCS_HOME)/bin/pip install --quiet --disable-pip-version-check \
		mkdocs==$(MKDOCS_VERSION) mkdocs-material==$(MATERIAL_VERSION)

test-browser: test-modules site browser $(MKDOCS_HOME)/bin/mkdocs
	MKDOCS=$(MKDOCS_HOME)/bin/mkdocs node --import tsx --test --test-reporter=spec tests/browser/*.test.ts

bench-page: test-modules site browser
	node --import tsx tests/browser/first-verdict.ts
	node --import tsx tests/browser/latency.ts

screenshot: test-modules site browser
	node --import tsx tests/browser/screenshot.ts
