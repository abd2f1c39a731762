PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
EMULATOR := src/ascendc_lab/emulator
CPP_SOURCES = $(shell find src -name '*.cpp')
CPP_HEADERS = $(shell find src -name '*.h')
COMPILERS ?= g++ clang++

.PHONY: lab test lint

lab: $(VENV)/.lab
	$(BIN)/ascendc-lab start . --chapter 2

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --dist loadfile --nbval tests chapters solutions

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(CPP_SOURCES) $(CPP_HEADERS)
	$(BIN)/python -c 'from ascendc_lab import chips; print(chips.facts_as_cpp())' > $(VENV)/chip_facts.inc
	@for compiler in $(COMPILERS); do \
	    echo "$$compiler -Wall -Wextra -Werror"; \
	    echo $(CPP_SOURCES) | xargs -n 8 -P 2 $$compiler -std=c++17 -fsyntax-only -Wall -Wextra -Werror \
	        -I$(VENV) -I$(EMULATOR)/include -I$(EMULATOR)/runtime -I$(EMULATOR)/framework || exit 1; \
	done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.lab: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev,dask]'
	touch $@ $(VENV)/.lab
