# Each target first installs what it needs into .venv, at the versions in constraints.txt.

SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11 python; do \
	$$name -c '$(SUPPORTED)' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# Without saved bytecode, the daemon, each reader and each command in a test would compile mtc again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint bench constraints
.PRECIOUS: .venv/installed-%

demo: .venv/installed
	$(BIN)/mtc demo $(ARGS)

test: .venv/installed-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-test
	$(BIN)/python -m benchmarks.speed $(ARGS)

# Needs uv. Pins that still fit are kept; ARGS=--upgrade moves them all.
constraints:
	uv pip compile pyproject.toml --extra test --extra lint --universal --python-version 3.11 \
		--no-annotate --custom-compile-command 'make constraints' --quiet --output-file constraints.txt $(ARGS)

$(BIN)/pip:
	$(if $(PYTHON),,$(error mtc needs Python 3.11, 3.12 or 3.13; name one with PYTHON=/path/to/python))
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[$*]'
	touch $@
