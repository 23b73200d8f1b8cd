PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint

demo: .venv/base
	$(BIN)/python examples/make_network.py > demo.txt
	$(BIN)/graphfield layout demo.txt -o demo.csv -o demo.png

test: .venv/dev
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: .venv/base
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
