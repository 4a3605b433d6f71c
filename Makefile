PYTHON ?= python3
BIN := .venv/bin

.PHONY: all verify figures test check lab docs bench headers

all: verify figures

verify: .venv/test
	$(BIN)/python -m imprecise verify

figures: .venv/test
	$(BIN)/python -m imprecise figures figures

test: .venv/test
	$(BIN)/python -m pytest -q

check: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: .venv/lab
	$(BIN)/jupyter lab notebooks

docs: .venv/test
	$(BIN)/python -m tests.test_docs
	$(BIN)/python -m tests.test_notebooks

bench: .venv/bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(MAKE) --no-print-directory headers
	$(PYTHON) -m venv .venv

# One stamp file for each set of optional dependencies.
.venv/test .venv/lab .venv/bench: pyproject.toml | $(BIN)/python
	@$(BIN)/python -c "import cdd.gmp" 2>/dev/null || $(MAKE) --no-print-directory headers
	CFLAGS="$(BREW_CFLAGS) $$CFLAGS" LDFLAGS="$(BREW_LDFLAGS) $$LDFLAGS" $(BIN)/python -m pip install -q -e ".[$(@F)]"
	@touch $@

# pycddlib is built from source, against the headers of cddlib, GMP and Python.
BREW := $(shell command -v brew >/dev/null 2>&1 && brew --prefix)
BREW_CFLAGS := $(if $(BREW),-I$(BREW)/include)
BREW_LDFLAGS := $(if $(BREW),-L$(BREW)/lib)
PYTHON_INCLUDE = $(shell $(PYTHON) -c "import sysconfig; print(sysconfig.get_path('include'))")
READY = $(PYTHON) -c "import ensurepip" 2>/dev/null && \
	$${CC:-cc} $(BREW_CFLAGS) $$CFLAGS -I$(PYTHON_INCLUDE) -include Python.h -include gmp.h \
	-include cddlib/setoper.h -fsyntax-only -x c /dev/null 2>/dev/null
SUDO := $(if $(filter 0,$(shell id -u)),,sudo )
APT := $(SUDO)apt-get update && $(SUDO)apt-get install -y gcc libcdd-dev libgmp-dev python3-dev python3-venv
DNF := $(SUDO)dnf install -y gcc cddlib-devel gmp-devel python3-devel
HOMEBREW := brew install cddlib gmp

headers:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11))" || \
		{ echo "Python 3.11 or later is needed; name one with: make PYTHON=python3.12"; exit 1; }
	@if $(READY); then exit 0; \
	elif command -v apt-get >/dev/null 2>&1; then install="$(APT)"; \
	elif command -v dnf >/dev/null 2>&1; then install="$(DNF)"; \
	elif command -v brew >/dev/null 2>&1; then install="$(HOMEBREW)"; \
	else \
		echo "pycddlib needs a C compiler and the headers of cddlib, GMP and Python. Install them, then run make again:"; \
		echo "  Debian, Ubuntu: $(APT)"; echo "  Fedora: $(DNF)"; echo "  macOS: $(HOMEBREW)"; exit 1; \
	fi; \
	echo "pycddlib needs the headers of cddlib, GMP and Python. Installing them with:"; echo "  $$install"; \
	sh -c "$$install" && $(READY) || { echo "That did not work. Run this yourself, then make again:"; echo "  $$install"; exit 1; }
