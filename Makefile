PYTHON ?= python3
BIN := .venv/bin
EXTRAS ?= dev,studio,server,cluster,mcp

.PHONY: run test lint

run: .venv/.base
	$(BIN)/kingpost batch desk kingpost/teams/desk/tickets.csv \
		--db out/desk.db --out out/results.csv --report out/report.html

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal -ra

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -c constraints.txt -e .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -c constraints.txt -e ".[$(EXTRAS)]"
	touch $@ .venv/.base
