# `make demo` and `make test` each do all the set-up they need.
PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
NPM := npm --prefix frontend
PACKAGES := frontend/node_modules/.package-lock.json
WEB := backend/yoursprotop/web/index.html
WEB_SOURCES := frontend/index.html frontend/vite.config.ts $(shell find frontend/src frontend/public)

.PHONY: demo test lint install web dist

demo: install web
	$(BIN)/yoursprotop demo --port $(PORT) $(if $(PHOTOS),"$$PHOTOS")

test: lint web
	$(BIN)/pytest
	$(NPM) test
	$(NPM) run e2e

lint: install $(PACKAGES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run lint

install: .venv/installed

web: $(WEB)

dist: install
	$(BIN)/hatchling build

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

$(PACKAGES): frontend/package-lock.json
	$(NPM) ci --include=dev --no-audit --no-fund

$(WEB): $(PACKAGES) $(WEB_SOURCES)
	$(NPM) run build
