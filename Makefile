PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -n auto --dist loadfile --nbval
EMULATOR := src/ascendc_lab/emulator
FORMATTED := src tests benchmarks kernels exercises
EXTENSION := share/jupyter/labextensions/ascendc-lab/package.json
COMPILERS ?= g++ clang++
OLD_GCC ?= 9
OLD := $(abspath $(VENV))/oldest

.PHONY: chinese exercises extension prompts lab test lint warnings messages rehearse

lab: $(VENV)/.lab
	$(BIN)/ascendc-lab start .

test: $(VENV)/.dev
	$(PYTEST) tests chapters/*.ipynb solutions/*.ipynb chapters/zh/0[01]_* solutions/zh/chapter_01.ipynb

# The Chinese notebooks have the same code as the English ones, so `test` runs only the first.
chinese: $(VENV)/.dev
	$(PYTEST) chapters/zh solutions/zh

# Every sample answer, and some mutants of every solution. `test` judges only a few.
exercises: $(VENV)/.dev
	$(BIN)/ascendc-lab exercises check --no-survivors

# The course through CANN's stand-ins, installed as a wheel, with the oldest tools that we support.
rehearse:
	rm -rf $(OLD)
	micromamba create --quiet --yes --prefix $(OLD)/gcc --channel conda-forge gxx_linux-64=$(OLD_GCC) gtest
	$(PYTHON) -m venv $(OLD)/python
	sed -n '/^dependencies/,/^]/s/^ *"\(.*\)>=\([0-9.]*\).*/\1==\2/p' pyproject.toml > $(OLD)/lowest.txt
	$(OLD)/python/bin/pip install --quiet --constraint $(OLD)/lowest.txt .
	export PATH=$(OLD)/python/bin:$$PATH CONDA_PREFIX=$(OLD)/gcc; \
	    export CXX=$(OLD)/gcc/bin/$$(uname -m)-conda-linux-gnu-g++; \
	    python tests/rehearse.py class && python tests/rehearse.py chapters

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	find $(FORMATTED) -name '*.cpp' -o -name '*.h' -o -name '*.hpp' -o -name '*.asc' \
	    | xargs $(BIN)/clang-format --dry-run --Werror
	npx --yes @biomejs/biome@2.6.12 lint --error-on-warnings $$(find src share -name '*.js')

prompts: $(VENV)/.dev
	ALL_PROMPTS=1 $(BIN)/pytest tests/notebook/test_prompts.py

extension:
	$(PYTHON) share/name_extension.py

messages: $(VENV)/.dev
	$(BIN)/python -m ascendc_lab.locale
	$(BIN)/python -m ascendc_lab.course.authoring.pages

warnings: $(COMPILERS:%=warnings-%)

# Files under framework/ are host code, and its test harness needs GoogleTest.
warnings-%: CHECK = $* -std=c++17 -fsyntax-only -Wall -Wextra -Werror -I$(VENV) \
    -I$(EMULATOR)/include -I$(EMULATOR)/runtime
warnings-%: $(VENV)/chip_facts.inc $(VENV)/chinese.inc
	set -e; for folder in $(EMULATOR)/runtime/*/; do \
	    printf '#include "%s"\n' $$folder*.cpp | $(CHECK) -x c++ -; \
	done
	$(CHECK) $$(find src -name '*.cpp' -not -path '$(EMULATOR)/*')
	$(CHECK) -DEMU_OP_HOST -I$(EMULATOR)/framework \
	    $$(find $(EMULATOR)/framework -name '*.cpp' -not -path '*/torch/*')

$(VENV)/%.inc: src/ascendc_lab/chips.toml src/ascendc_lab/locale/zh.po $(VENV)/.dev
	$(BIN)/python -X utf8 -c 'from ascendc_lab.emulator.build.libraries import GENERATED; \
	    print(GENERATED["$(@F)"]())' > $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.lab: pyproject.toml $(EXTENSION) | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml $(EXTENSION) | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev,dask]'
	touch $@ $(VENV)/.lab
