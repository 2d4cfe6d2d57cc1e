PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-slow lint bench wheel-check test-oldest

demo: $(VENV)/.core
	$(BIN)/railbird run alice-vs-bob

test: $(VENV)/.test
	$(BIN)/python -m pytest -n auto --dist loadfile -m "not slow"

test-slow: $(VENV)/.test
	$(BIN)/python -m pytest -n auto --dist loadfile -m slow

# The compiler's tests, on the lowest numba that pyproject.toml allows.
test-oldest: $(VENV)/.oldest
	$(VENV)/oldest/bin/python -m pytest -n auto --dist loadfile tests/harness/test_compiled.py \
		tests/harness/test_hooks.py tests/harness/test_search.py \
		tests/evaluator/support tests/tournaments/running/test_stored_runs.py

lint: $(VENV)/.test $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.test $(VENV)/.bench
	$(BIN)/python -m benchmarks

wheel-check: $(BIN)/pip
	$(BIN)/python .ci/check_wheel.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Railbird needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@ $(VENV)/.core

$(VENV)/.oldest: pyproject.toml | $(BIN)/pip
	$(PYTHON) -m venv $(VENV)/oldest
	$(VENV)/oldest/bin/pip install --quiet --editable . hypothesis pytest-xdist \
		"numba==$$(sed -n 's/.*"numba>=\([0-9.]*\),.*/\1/p' pyproject.toml)"
	@touch $@
