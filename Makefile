PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test test-slow lint format models quality

run: $(VENV)/.installed
	@$(BIN)/kith

# A process to a core, and a thread to a model: threads that outnumber the cores wait on each other.
test: models
	KITH_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n logical --maxprocesses 4 --dist worksteal

test-slow: models
	$(BIN)/python -m pytest --slow -m slow

# The sealed end-to-end sets, on the reference model. Model outputs are cached, so only what changed is run again.
quality: $(VENV)/.installed-dev
	$(BIN)/kith --preset medium models setup --yes --no-lighter
	$(BIN)/kith --preset medium eval life
	$(BIN)/kith --preset medium eval general
	$(BIN)/kith --preset medium eval chats
	$(BIN)/kith --preset medium eval tasks
	$(BIN)/kith --preset medium eval memory --part sealed
	$(BIN)/kith --preset medium eval documents

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

models: $(VENV)/.installed-dev
	$(BIN)/kith --preset small models setup --yes --missing

# Of llama.cpp, Kith loads only the core library: its tools' library and the one for images are half of the compile.
$(VENV)/.installed: export CMAKE_ARGS := -DLLAVA_BUILD=OFF \
	"-DCMAKE_PROJECT_llama.cpp_INCLUDE=$(CURDIR)/scripts/llama_only.cmake" $(CMAKE_ARGS)
$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	@$(BIN)/python scripts/before_install.py
	$(BIN)/python scripts/install_torch.py
	$(BIN)/python -m pip install --editable ".[convert]"
	$(BIN)/python -m compileall -q assistant
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/python -m pip install --editable ".[convert,dev,eval,mcp]"
	@touch $@
