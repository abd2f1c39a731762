PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CPP_FILES = $(shell git ls-files 'src/*.h' 'src/*.cpp' 'kernels/*.h' 'kernels/*.cpp' 'kernels/*.asc')

.PHONY: lab test lint

lab: $(VENV)/.lab
	$(BIN)/ascendc-lab start . --chapter 2

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --dist loadfile --nbval tests chapters solutions

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(CPP_FILES)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.lab: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev,dask]'
	touch $@ $(VENV)/.lab
