PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench recall trust faults replay picture

demo: .venv/installed
	$(BIN)/epl demo

test: .venv/installed-dev .venv/js/installed
	$(BIN)/pytest -n 3 $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# From a real installation, beside thefuck in a venv of its own.
bench: .venv/bench/installed
	.venv/bench/bin/pip install --quiet --disable-pip-version-check --force-reinstall --no-deps .
	.venv/bench/bin/python benchmarks/speed.py --thefuck .venv/peer/bin/thefuck $(BENCH)

recall: .venv/installed
	$(BIN)/python benchmarks/recall.py benchmarks/corpus --epl $(BIN)/epl --misses
	$(BIN)/python benchmarks/recall.py benchmarks/corpus-extra --epl $(BIN)/epl --misses

trust: .venv/installed
	$(BIN)/python benchmarks/trust.py benchmarks/lookalikes --epl $(BIN)/epl --misses

faults: .venv/installed
	$(if $(PROJECTS),,$(error Give PROJECTS=FILE; benchmarks/faults/README.md says how to write it))
	$(BIN)/python -m benchmarks.faults $(PROJECTS) --epl $(BIN)/epl $(FAULTS)

replay: .venv/installed
	$(if $(PROJECTS),,$(error Give PROJECTS=FILE; benchmarks/replay/README.md says how to write it))
	$(BIN)/python -m benchmarks.replay find $(PROJECTS)
	$(BIN)/python -m benchmarks.replay run $(PROJECTS) --epl $(BIN)/epl $(REPLAY)

picture: .venv/installed .venv/picture/installed
	$(BIN)/python docs/picture.py .venv/picture

.venv/picture/installed:
	$(PYTHON) -m venv .venv/picture
	.venv/picture/bin/pip install --quiet --disable-pip-version-check 'pydantic>=2,<3' pydantic-settings
	touch $@

.venv/bench/installed: pyproject.toml
	$(PYTHON) -m venv .venv/bench
	$(PYTHON) -m venv .venv/peer
	.venv/bench/bin/pip install --quiet --upgrade pip
	.venv/bench/bin/pip install --quiet --disable-pip-version-check .
	.venv/peer/bin/pip install --quiet --disable-pip-version-check thefuck==3.32
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

# The watchers that the tests run live.
.venv/js/installed: Makefile .venv/installed
	npm install --prefix .venv/js --silent --no-audit --no-fund typescript@5.9 vitest@3.2 vite@6
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
