ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PIN := $(BIN)/python -m uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml

# Between them, these use every library.
BROAD := tests/test_systems.py tests/test_api.py tests/cli/test_adventures.py tests/export/test_dialect.py tests/kit/test_times.py \
	tests/images/test_decoding.py tests/store/test_migrations.py tests/fronts/terminal/test_drawing.py \
	tests/fronts/chat/test_discord.py tests/fronts/chat/test_irc_lines.py tests/fronts/web/api/test_api.py \
	tests/fronts/web/notifications/test_mail.py tests/fronts/web/notifications/test_push_protocol.py \
	tests/fronts/web/pages/test_pages.py

.PHONY: run test lowest lint pins

run: .venv/run.stamp
	$(BIN)/diceless serve --open $(ARGS)

test: .venv/dev.stamp
	$(BIN)/python -m pytest -n 4 $(ARGS)

# The oldest libraries stand before the pinned ones on the path. The tools of the tests stay as they are pinned.
lowest: .venv/lowest.stamp
	PYTHONPATH="$(CURDIR)/.venv/lowest" $(BIN)/python -m pytest -n 2 $(or $(ARGS),$(BROAD))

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

.venv/lowest.stamp: pyproject.toml .venv/dev.stamp
	$(INSTALL) uv
	$(BIN)/python -m uv pip install --quiet --target .venv/lowest --exact --reinstall --resolution lowest-direct -r pyproject.toml --extra postgresql
	echo done > $@
