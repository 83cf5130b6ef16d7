PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: install demo test test-slow test-data test-clients lint bench bundle

install: .venv/installed

.venv/installed: envs/requirements.txt pyproject.toml .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --requirement envs/requirements.txt
	sh envs/install-gensim.sh
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: install
	$(BIN)/snakemake --cores all --quiet rules -- demo

test: install
	$(BIN)/pytest -m "not slow" --numprocesses 2 --dist loadfile

test-slow: install
	$(BIN)/pytest -m slow --numprocesses 2 --dist loadfile --durations 10

# Then: AFFRONT_MIRROR=$PWD/results/downloads make test test-slow
test-data: install
	$(BIN)/python tests/public_data.py results/downloads

# Google's client for Node.js, for a test of `affront serve`.
test-clients: install
	npm install --silent --prefix .venv --no-save --ignore-scripts googleapis@191.0.0

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile rules

# The peers go into a folder of their own, so they never become dependencies.
bench: install
	$(BIN)/pip install --quiet --no-deps --upgrade --target .venv/peers --requirement envs/peers.txt
	PYTHONPATH=$(CURDIR)/.venv/peers:$(CURDIR)/scripts $(BIN)/python -m benchmarks $(ROWS)

# After `snakemake beyond`: replace the models that ship in the package.
bundle:
	for model in compact linear; do \
		test -d results/reports/olid/models/$$model && rm -rf scripts/affront/bundled/$$model && \
		cp -r results/reports/olid/models/$$model scripts/affront/bundled/ || exit 1; \
	done
