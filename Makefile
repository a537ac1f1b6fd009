PYTHON ?= python3
BIN := .venv/bin
EXTRAS ?= dev,studio,server,cluster,notify,mcp,invoices,ocr,anthropic,bedrock,deepseek,google,groq,mistral,ollama,openrouter

# Tests start many processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-lowest lint

run: .venv/.base
	$(BIN)/kingpost batch desk kingpost/teams/desk/tickets.csv \
		--db out/desk.db --out out/results.csv --report out/report.html
	@echo Refunds made:
	@$(BIN)/kingpost records desk/sample-refunds --db out/desk.db

test: .venv/.dev
	$(BIN)/pytest -n 3 --dist worksteal -ra

# The core tests, on the oldest version that pyproject.toml allows of each direct dependency.
LOWEST := .venv/lowest
CORE_TESTS := tests/test_team.py tests/core tests/nodes tests/tools/gateway \
	$(addprefix tests/runtime/test_,agent_loop.py decisions.py inner_agent.py resuming.py) \
	tests/models/test_gateway.py tests/models/providers tests/store/test_format.py

test-lowest: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct -e . \
		$$(grep -E '^(pytest|hypothesis=)' constraints.txt)
	$(LOWEST)/bin/pytest -n 2 --dist worksteal -ra $(CORE_TESTS)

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
