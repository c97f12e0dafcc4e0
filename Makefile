PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run run-oldest test test-all lint format model pdf-model layout-model

run: $(VENV)/.base
	$(BIN)/docbeam extract examples --output output --overwrite

# Converts the examples with the lowest version of each package that setup.py allows.
run-oldest: $(VENV)/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(VENV)-oldest
	$(BIN)/uv pip install --quiet --python $(VENV)-oldest --resolution lowest-direct .
	$(VENV)-oldest/bin/docbeam extract examples --output build/oldest --overwrite --max-error-rate 0

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --maxprocesses 4 -m "not heavy"

# Adds the tests that need a cluster, an object store, torch or a browser.
test-all: $(VENV)/.test-all
	$(BIN)/pytest -n auto --maxprocesses 2

lint: $(VENV)/.dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	! $(BIN)/radon cc --min D --show-complexity beam_jobs benchmarks schemas tests transforms | grep .
	$(BIN)/lint-imports

format: $(VENV)/.dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# Rebuilds the shipped content model from the labelled pages in $(DATA)/html, and from manuals
# that it downloads with Debian 12's apt-get.
model: $(VENV)/.base
	$(if $(DATA),,$(error name the folder of the training data: make model DATA=FOLDER))
	$(BIN)/python -m benchmarks.manuals.collect "$(DATA)/manuals"
	$(BIN)/docbeam train "$(DATA)/html" "$(DATA)/manuals/train.parquet" --output transforms/content/default_model.npz --credit "Trained on the Web Content Extraction Benchmark (Murrough-Foley, CC BY 4.0), the evaluation pages of trafilatura (adbar, Apache-2.0), the benchmark of magic-html (OpenDataLab, Apache-2.0), the test pages of Fundus (flairNLP, MIT) and permissively licensed manuals from Debian, listed in benchmarks/manuals/manuals.toml."

# Rebuilds the shipped model of wrapped cells from tables that it typesets.
pdf-model: TYPESET = $(BIN)/python -m benchmarks.pdf.typeset
pdf-model: $(VENV)/.base
	$(if $(DATA),,$(error name the folder of the training data: make pdf-model DATA=FOLDER))
	$(BIN)/python -m pip install --quiet typst
	$(TYPESET) chromium build/typeset/a 700 1
	$(TYPESET) chromium build/typeset/b 400 2 "$(DATA)/html/wcxb-train.parquet"
	$(TYPESET) typst build/typeset/c 300 3
	$(TYPESET) typst build/typeset/d 200 4 "$(DATA)/html/wcxb-train.parquet"
	$(BIN)/python -m benchmarks.pdf.train_wrapping transforms/formats/pdf/tables/wrapping.npz build/typeset/*

# Rebuilds the shipped model of PDF layout. It needs Chromium, LibreOffice and the fonts in
# benchmarks/layout/styles.py.
layout-model: $(VENV)/.test-all
	$(if $(DATA),,$(error name the folder of the training data: make layout-model DATA=FOLDER))
	$(BIN)/python -m benchmarks.layout.typeset "$(DATA)" build/layout 1500
	$(BIN)/python -m benchmarks.layout.train "$(DATA)" build/layout

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("docbeam needs Python 3.11 or later; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.dev $(VENV)/.test-all: $(VENV)/.%: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@
