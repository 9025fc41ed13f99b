PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
PARALLEL := -n auto --maxprocesses 4 --max-worker-restart 0 --dist loadfile
export PATH := $(BIN):$(PATH)
# Tests and benchmarks start hundreds of processes, which should not each compile the source.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-scale lint bench

demo: .venv/.run
	$(BIN)/scrapy crawl silk
	$(BIN)/tussah serve

test: .venv/.dev
	$(BIN)/pytest -q $(PARALLEL) -m "not slow"

test-slow: .venv/.dev
	$(BIN)/pytest -q $(PARALLEL) -m slow

test-scale: .venv/.dev
	$(BIN)/pytest -q tests/scale

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	@test -n "$(DATA)" || { echo "Usage: make bench DATA=FOLDER (see docs/benchmarks.md)"; exit 2; }
	$(BIN)/python -m benchmarks.interfaces $(DATA)
	$(BIN)/python -m benchmarks.crawl $(DATA)

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml requirements.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q -e ".[$*]"
	touch $@
