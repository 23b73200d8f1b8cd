PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint programs

demo: .venv/base
	$(BIN)/python examples/make_network.py > demo.txt
	$(BIN)/graphfield layout demo.txt -o demo.csv -o demo.png

test: .venv/dev programs
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Tests open our files in these. Where one cannot be installed, its tests are skipped, except in CI.
programs:
	@for pair in neato:graphviz chromium:chromium npm:npm g++:g++; do \
	  command -v $${pair%:*} >/dev/null || \
	  { apt-get update -qq && apt-get install -y -qq $${pair#*:}; } >/dev/null || \
	  echo "could not install $${pair#*:}"; \
	done
	@test -d integrations/node_modules || npm ci --silent --prefix integrations || \
	  echo "could not install cytoscape and d3"

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: .venv/base
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
