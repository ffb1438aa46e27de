# Needs Python 3.11 or later, make and a C++20 compiler. Everything else goes into .venv.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
KERNEL = $(wildcard kernel/*.hpp kernel/*.cpp)
BUILD_OPTIONS = $(if $(WERROR),-C cmake.define.CLUEHUNT_WERROR=ON)

.PHONY: demo install test lint format

demo: install
	$(BIN)/cluehunt hunt demo-campaign --time 1m
	@echo "To have the cluehunt command in this shell: . $(BIN)/activate"

install: $(VENV)/installed$(if $(WERROR),-strictly)

test: install
	$(BIN)/python -m pytest

lint: $(VENV)/linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(KERNEL)

format: $(VENV)/linters
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	$(BIN)/clang-format -i $(KERNEL)

# The pip that some Pythons bring does not know dependency groups.
$(BIN)/python:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet "pip>=25.1"

$(VENV)/installed $(VENV)/installed-strictly: pyproject.toml CMakeLists.txt $(KERNEL) | $(BIN)/python
	$(BIN)/python -m pip install --quiet $(BUILD_OPTIONS) --editable . --group test
	touch $(VENV)/installed $@

$(VENV)/linters: pyproject.toml | install
	$(BIN)/python -m pip install --quiet --group lint
	touch $@
