ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PIN := $(BIN)/python -m uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml

.PHONY: run test lint pins

run: .venv/run.stamp
	$(BIN)/diceless serve --open $(ARGS)

test: .venv/dev.stamp
	$(BIN)/python -m pytest -n 2 $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

pins: .venv/dev.stamp
	$(INSTALL) uv
	$(PIN) --all-extras -o requirements-dev.txt
	$(PIN) --constraint requirements-dev.txt -o requirements.txt

.venv/pyvenv.cfg:
	$(PYTHON) -c "import sys; sys.exit(None if sys.version_info >= (3, 11) else 'Diceless needs Python 3.11 or later.')"
	$(PYTHON) -m venv .venv

.venv/run.stamp: requirements.txt pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) -r requirements.txt -e .
	$(BIN)/python -m compileall -q src
	echo done > $@

.venv/dev.stamp: requirements-dev.txt pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) -r requirements-dev.txt -e .
	$(BIN)/python -m compileall -q src
	echo done > $@
