# Needs Python 3.11 or later, make and a C++20 compiler. Everything else goes into .venv.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
KERNEL = $(wildcard kernel/*/*.hpp kernel/*/*.cpp)
BUILD_OPTIONS = $(if $(WERROR),-C cmake.define.CLUEHUNT_WERROR=ON)

SANITIZED = $(VENV)-sanitized
KERNEL_TESTS = tests/core tests/moves tests/clusters tests/sets/test_set_merging.py

.PHONY: demo install test sanitize lint format

demo: install
	$(BIN)/cluehunt hunt demo-campaign --time 1m
	@echo "To have the cluehunt command in this shell: . $(BIN)/activate"

install: $(VENV)/installed$(if $(WERROR),-strictly)

test: install
	$(BIN)/python -m pytest

# With GCC on Linux. Python itself is not instrumented, so the runtime has to be loaded first.
# The tests that only repeat the same code on long lists are left out.
sanitize: $(SANITIZED)/installed
	LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" \
	ASAN_OPTIONS=detect_leaks=0 $(SANITIZED)/bin/python -m pytest -p no:cacheprovider \
		--capture=sys -k "not (published or known or expected_results or swaps_hold)" $(KERNEL_TESTS)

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
$(BIN)/python $(SANITIZED)/bin/python:
	$(PYTHON) -m venv $(@:/bin/python=)
	$@ -m pip install --quiet "pip>=25.1"

$(VENV)/installed $(VENV)/installed-strictly: pyproject.toml CMakeLists.txt $(KERNEL) | $(BIN)/python
	$(BIN)/python -m pip install --quiet $(BUILD_OPTIONS) --editable . --group test
	touch $(VENV)/installed $@

$(SANITIZED)/installed: pyproject.toml CMakeLists.txt $(KERNEL) | $(SANITIZED)/bin/python
	$| -m pip install --quiet -C cmake.define.CLUEHUNT_SANITIZE=ON --editable . --group kernel-test
	touch $@

$(VENV)/linters: pyproject.toml | install
	$(BIN)/python -m pip install --quiet --group lint
	touch $@
