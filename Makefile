PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint lock

demo: .venv/.runtime
	mkdir -p demo
	$(BIN)/brierbook example > demo/synthetic-forecasts.csv
	$(BIN)/brierbook score demo/synthetic-forecasts.csv --report demo/report.html
	test -e demo/ledger.db || $(BIN)/brierbook --ledger demo/ledger.db demo
	@echo
	@echo "To see the site: $(BIN)/brierbook --ledger demo/ledger.db serve"

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(PYTEST_ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins every version, for every platform and supported Python.
lock: .venv/.dev
	$(BIN)/uv pip compile pyproject.toml --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/.runtime: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.dev: .venv/.runtime
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --group dev
	touch $@
