.PHONY: test-sites test-mkdocs test-docusaurus test-hugo

HUGO_VERSION := 0.162.1
HUGO_HOME := $(TOOL_CACHE)/hugo-$(HUGO_VERSION)
# Keyed by the lock file, so that checkouts with different ones can share the cache.
DOCUSAURUS_HOME := $(TOOL_CACHE)/docusaurus-$(firstword $(shell cksum < tests/sites/docusaurus/package-lock.json))
TEST_SITE := node --import tsx --test --test-reporter=spec

test: test-mkdocs
test-sites: test-mkdocs test-docusaurus test-hugo

test-mkdocs: test-modules site browser $(MKDOCS_HOME)/bin/mkdocs
	MKDOCS=$(MKDOCS_HOME)/bin/mkdocs $(TEST_SITE) tests/sites/mkdocs.test.ts

test-docusaurus: test-modules site browser $(DOCUSAURUS_HOME)/.installed
	DOCUSAURUS_MODULES=$(DOCUSAURUS_HOME)/node_modules $(TEST_SITE) tests/sites/docusaurus.test.ts

test-hugo: test-modules site browser $(HUGO_HOME)/bin/hugo
	HUGO=$(HUGO_HOME)/bin/hugo $(TEST_SITE) tests/sites/hugo.test.ts

$(DOCUSAURUS_HOME)/.installed:
	mkdir -p $(DOCUSAURUS_HOME)
	cp tests/sites/docusaurus/package*.json $(DOCUSAURUS_HOME)
	cd $(DOCUSAURUS_HOME) && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

$(HUGO_HOME)/bin/hugo:
	micromamba create -y -q -p $(HUGO_HOME) -c conda-forge hugo=$(HUGO_VERSION)
