# Needs Python 3.11 or later and make; the checks need GCC too. Everything else goes into .venv.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PIP = $(BIN)/python -m pip --quiet
PYTEST = $(BIN)/python -m pytest --numprocesses=auto --maxprocesses=8
PRINT_PACKAGES = -c 'import sysconfig; print(sysconfig.get_path("purelib"))'

KERNEL = $(shell find kernel -name '*.[ch]pp')
# The folders are here so that deleting or renaming a file also builds the kernel again.
BUILD_INPUTS = pyproject.toml CMakeLists.txt platforms/backend.py platforms/compiler_choice.py \
	$(KERNEL) $(shell find kernel -type d)
PACKAGE = $(shell find src -name __pycache__ -prune -o -type f -print)

# The sanitized kernel has an environment to itself, so that nothing else can load it by mistake.
# That environment borrows every other package from .venv.
SANITIZED = $(VENV)-sanitized
# With GCC on Linux. Python itself is not instrumented, so the runtime has to be loaded first.
SANITIZED_PYTHON = ASAN_OPTIONS=detect_leaks=0 \
	LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" \
	$(SANITIZED)/bin/python
LOWEST = $(VENV)-lowest
KERNEL_TESTS = tests/core tests/moves tests/clusters tests/sets/test_set_merging.py

# The tests start Python hundreds of times. Without bytecode, each start compiles all it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo install tools wheels test test-long test-lowest test-platforms sanitize sanitize-long \
	sanitize-threads lint headers format

demo: install
	$(BIN)/cluehunt hunt demo-campaign --time 1m
	@echo "To have the cluehunt command in this shell: . $(BIN)/activate"

# The checkout itself, so that edits count at once. With WHEEL=1, a wheel that is built from it.
install: $(VENV)/$(if $(WHEEL),wheel-installed,installed)

tools: $(VENV)/linters $(SANITIZED)/installed

# On x86-64 Linux, with micromamba. docs/how-it-works/architecture.md says what these two do.
wheels: $(VENV)/platform-tools
	$(BIN)/python platforms/wheels.py

test-platforms: wheels
	$(BIN)/python -m pytest platforms
	$(BIN)/python platforms/suites.py
	$(MAKE) test-lowest

test: $(VENV)/test-tools
	$(PYTEST)

test-long: $(VENV)/test-tools
	$(PYTEST) -m slow --dist=load

# uv can choose the lowest versions for the package, but the build's own must be named.
test-lowest: $(BIN)/python
	$(PIP) install uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/python -c 'import tomllib; file = open("pyproject.toml", "rb"); \
		print(*tomllib.load(file)["build-system"]["requires"], sep="\n")' \
		| sed 's/>=/==/' > $(LOWEST)/build.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct \
		--build-constraints $(LOWEST)/build.txt --editable '.[dask,report]' --group test
	$(LOWEST)/bin/python -m pytest --numprocesses=auto --maxprocesses=8

# The first line makes sure that the kernel which Python loads is the sanitized one.
# The tests that only repeat the same code on long lists are left out.
sanitize: MARKS = not slow and not slow_if_sanitized
sanitize-long: MARKS = slow_if_sanitized
sanitize sanitize-long: $(SANITIZED)/installed $(VENV)/test-tools
	grep -q __asan_init "$$($(SANITIZED_PYTHON) -c 'import cluehunt._kernel as k; print(k.__file__)')"
	$(SANITIZED_PYTHON) -m pytest -p no:cacheprovider -m "$(MARKS)" \
		--capture=sys -k "not (published or known or expected_results)" $(KERNEL_TESTS)

# `setarch -R` turns off random addresses, which some kernels spread too widely for this sanitizer.
sanitize-threads: | $(BIN)/python
	$(CXX) -std=c++20 -O1 -g1 -Wall -Wextra -Werror -fsanitize=thread -Ikernel \
		tests/kernel/threads.cpp -o $(VENV)/threads
	$$(setarch -R true 2>/dev/null && echo setarch -R) $(VENV)/threads

lint: $(VENV)/linters headers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/clang-format --dry-run --Werror $(KERNEL) tests/kernel/*.cpp
	$(BIN)/lint-imports --no-logo

# Compiles each of the kernel's headers alone, and checks the rules of their includes. It also
# compiles the whole kernel with Zig, which builds the wheels.
headers: $(VENV)/linters
	CXX="$(CXX)" $(BIN)/python kernel/check_headers.py

format: $(VENV)/linters
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	$(BIN)/clang-format -i $(KERNEL) tests/kernel/*.cpp

# The pip that some Pythons bring does not know dependency groups.
$(BIN)/python:
	$(PYTHON) -m venv $(VENV)
	$(PIP) install "pip>=25.1"

$(VENV)/installed: $(BUILD_INPUTS) | $(BIN)/python
	$(PIP) install --editable .
	rm -f $(VENV)/wheel-installed
	touch $@

$(VENV)/wheel-installed: $(BUILD_INPUTS) $(PACKAGE) | $(BIN)/python
	rm -rf $(VENV)/wheel $(VENV)/installed
	$(PIP) wheel --no-deps -C cmake.define.CLUEHUNT_WERROR=ON --wheel-dir $(VENV)/wheel .
	$(PIP) --quiet uninstall --yes cluehunt
	$(PIP) install $(VENV)/wheel/*.whl
	touch $@

$(VENV)/platform-tools: pyproject.toml | $(VENV)/test-tools
	$(PIP) install --no-compile --group platforms
	touch $@

# Most modules of these tools are never imported, so Python is left to compile those that are.
$(VENV)/test-tools: pyproject.toml | install
	$(PIP) install --no-compile --group test
	touch $@

# mypy reads the types of the libraries that come with the test tools.
$(VENV)/linters: pyproject.toml | $(VENV)/test-tools
	$(PIP) install --no-compile --group lint
	touch $@

$(SANITIZED)/installed: $(BUILD_INPUTS) | $(BIN)/python
	$(PYTHON) -m venv --without-pip $(SANITIZED)
	$(PIP) --python $(SANITIZED)/bin/python install --no-deps \
		-C cmake.define.CLUEHUNT_SANITIZE=ON --editable .
	$(BIN)/python $(PRINT_PACKAGES) > "$$($(SANITIZED)/bin/python $(PRINT_PACKAGES))/borrowed.pth"
	touch $@
