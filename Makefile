PYTHON ?= python3
# The newest Python that numba has.
NEWEST := 3.15
# Pinned, so that pip takes a build for the CPU alone wherever it is offered one.
TORCH := 2.13.0
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-slow lint bench wheel-check test-oldest test-newest test-plain-numba test-torch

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
		tests/evaluator/jit tests/tournaments/running/test_stored_runs.py

# What depends on how Python starts processes, and the bot compiler, on the newest Python.
# That must be on the PATH, or else micromamba, which fetches it.
test-newest: $(VENV)/.newest
	$(VENV)/newest/bin/python -m pytest -n auto --dist loadfile \
		tests/tournaments/running/test_start_methods.py tests/tournaments/running/test_logging.py \
		tests/harness/test_compiled.py

# Play as it is with a numba that is newer than we have tested.
test-plain-numba: $(VENV)/.test
	RAILBIRD_SHORTCUTS=0 $(BIN)/python -m pytest -n auto --dist loadfile tests/harness/test_compiled.py \
		tests/tournaments/running/test_stored_runs.py

# The tests that skip without PyTorch and Stable-Baselines3.
test-torch: $(VENV)/.torch
	$(BIN)/python -m pytest -k "torch or maskable_ppo" \
		tests/tournaments/running/test_blame.py tests/tournaments/learning/test_environments.py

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

$(VENV)/.torch: $(VENV)/.test
	$(BIN)/pip install --quiet torch==$(TORCH) sb3-contrib
	$(BIN)/python -c 'import sb3_contrib, torch'
	@touch $@

$(VENV)/.oldest: pyproject.toml | $(BIN)/pip
	$(PYTHON) -m venv $(VENV)/oldest
	$(VENV)/oldest/bin/pip install --quiet --editable . hypothesis pytest-xdist \
		"numba==$$(sed -n 's/.*"numba>=\([0-9.]*\)".*/\1/p' pyproject.toml)"
	@touch $@

$(VENV)/.newest: pyproject.toml Makefile | $(BIN)/pip
	python$(NEWEST) -m venv --clear $(VENV)/newest || { \
		micromamba create --quiet --yes --prefix $(abspath $(VENV))/python --channel conda-forge python=$(NEWEST) \
		&& $(VENV)/python/bin/python -m venv --clear $(VENV)/newest; }
	$(VENV)/newest/bin/pip install --quiet --editable . hypothesis multiprocessing-logging pytest-xdist
	@touch $@
