PYTHON ?= python3
BIN := .venv/bin
# One process for each core, and so one thread in each.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist worksteal

.PHONY: all verify figures test test-without-cddlib check lab docs site bench cddlib headers

# The two take about as long as each other, and need nothing from each other.
all: .venv/test
	@$(BIN)/imprecise figures figures > .venv/figures.log & drawing=$$!; \
		$(BIN)/imprecise verify; verified=$$?; wait $$drawing && cat .venv/figures.log && exit $$verified

verify: .venv/test
	$(BIN)/imprecise verify

figures: .venv/test
	$(BIN)/imprecise figures figures

test: .venv/test
	$(PYTEST)

test-without-cddlib: .venv/test
	$(PYTEST) --without-cddlib

check: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: .venv/lab
	$(BIN)/jupyter lab notebooks

# A picture's bytes change with matplotlib and Pillow, so git ignores figures/, and only this target rewrites the manual's.
docs: figures
	cp figures/*.png docs/figures
	$(BIN)/python -m tests.test_docs
	$(BIN)/python -m tests.test_notebooks

site: .venv/site
	rm -rf build/pages build/site && mkdir -p build/pages
	cp -R docs notebooks CHANGELOG.md CITATION.cff CONTRIBUTING.md build/pages
	cp README.md build/pages/index.md
	$(BIN)/sphinx-build -q -W --keep-going -c docs build/pages build/site
	@echo "Open build/site/index.html"

bench: .venv/bench
	$(BIN)/python -m benchmarks $(ARGS)

# Debian ships the venv module apart from Python; `headers` installs that too.
$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11))" || \
		{ echo "Python 3.11 or later is needed; name one with: make PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -c "import ensurepip" 2>/dev/null || $(MAKE) --no-print-directory headers
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

# One stamp file for each set of optional dependencies.
.venv/test .venv/lab .venv/site .venv/bench: pyproject.toml | $(BIN)/python
	@$(MAKE) --no-print-directory cddlib
	$(PIP_INSTALL) -e ".[$(@F)]"
	@touch $@

# cddlib speeds up small jobs and is the tests' oracle. Everything else works without it, so this never fails.
cddlib: | $(BIN)/python
	@$(BIN)/python -c "import cdd.gmp" 2>/dev/null || { \
		$(MAKE) --no-print-directory headers PYTHON=$(BIN)/python && $(call READY,$(BIN)/python) && \
		echo "Building pycddlib." && $(PIP_INSTALL) -e ".[cdd]" && $(BIN)/python -c "import cdd.gmp"; \
	} || echo "Going on without cddlib: the answers are the same. To try again, run: make cddlib"

# pycddlib is built from source, against the headers of cddlib, GMP and Python.
BREW := $(shell command -v brew >/dev/null 2>&1 && brew --prefix)
BREW_CFLAGS := $(if $(BREW),-I$(BREW)/include)
BREW_LDFLAGS := $(if $(BREW),-L$(BREW)/lib)
# Where the newest z3 has no wheel for this system, an older wheel spares a long build.
PIP_INSTALL = CFLAGS="$(BREW_CFLAGS) $$CFLAGS" LDFLAGS="$(BREW_LDFLAGS) $$LDFLAGS" $(BIN)/python -m pip install -q --prefer-binary
# Whether the given Python can make a virtual environment and build pycddlib in it.
READY = $(1) -c "import ensurepip" 2>/dev/null && \
	$${CC:-cc} $(BREW_CFLAGS) $$CFLAGS -I"$$($(1) -c "import sysconfig; print(sysconfig.get_path('include'))")" \
	-include Python.h -include gmp.h -include cddlib/setoper.h -fsyntax-only -x c /dev/null 2>/dev/null
SUDO := $(if $(filter 0,$(shell id -u)),,sudo )
APT := $(SUDO)apt-get update && $(SUDO)apt-get install -y gcc libcdd-dev libgmp-dev python3-dev python3-venv
DNF := $(SUDO)dnf install -y gcc cddlib-devel gmp-devel python3-devel
HOMEBREW := brew install cddlib gmp

headers:
	@if $(call READY,$(PYTHON)); then exit 0; \
	elif command -v apt-get >/dev/null 2>&1; then install="$(APT)"; \
	elif command -v dnf >/dev/null 2>&1; then install="$(DNF)"; \
	elif command -v brew >/dev/null 2>&1; then install="$(HOMEBREW)"; \
	else \
		echo "pycddlib needs a C compiler and the headers of cddlib, GMP and Python, which were not found. They come with:"; \
		echo "  Debian, Ubuntu: $(APT)"; echo "  Fedora: $(DNF)"; echo "  macOS: $(HOMEBREW)"; exit 0; \
	fi; \
	echo "pycddlib needs the headers of cddlib, GMP and Python. Installing them with:"; echo "  $$install"; \
	sh -c "$$install" && $(call READY,$(PYTHON)) || echo "Could not get the headers."
