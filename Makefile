# Each target installs what it needs into .venv or node_modules. ARGS goes on to its command:
#   make run ARGS=--server.port=8600    make test ARGS=tests/core    make bench ARGS=fit

PYTHON ?= python3
VENV := .venv
PY := $(VENV)/bin/python

.PHONY: run test bench lint screenshot

run: $(VENV)/has-app
	$(PY) -m streamlit run app.py $(ARGS)

test: $(VENV)/has-test
	$(PY) -m pytest --numprocesses=2 --dist=loadfile $(ARGS)

bench: $(VENV)/has-bench
	$(PY) -m tests.benchmarks $(ARGS)

lint: $(VENV)/has-lint build/lint/logitlab node_modules/has-lint
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	cd build/lint && $(abspath $(PY)) -m mypy --config-file ../../pyproject.toml
	cd build/lint && $(abspath $(VENV))/bin/lint-imports --no-logo ../../pyproject.toml
	node_modules/.bin/eslint --max-warnings=0 pages

screenshot: $(VENV)/has-test
	$(PY) -m tests.browser.screenshot $(ARGS)

# The source as it is laid out once installed, for the linters that follow imports.
build/lint/logitlab:
	mkdir -p $@
	cd $@ && ln -s $(addprefix ../../../,__main__.py app.py core pages) .
	ln -s ../../../logitlab.py $@/__init__.py

node_modules/has-lint: package.json
	npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	touch $@

$(VENV)/has-app: requirements.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("Logit Lab needs Python 3.11 to 3.14. Name one: make PYTHON=python3.12")'
	test -x $(VENV)/bin/pip || $(PYTHON) -m venv $(VENV)
	$(PY) -m pip install -r requirements.txt
	touch $@

# A dependency group of pyproject.toml, which pip reads from version 25.1.
$(VENV)/has-%: $(VENV)/has-app pyproject.toml
	$(PY) -m pip install --quiet 'pip>=25.1'
	$(PY) -m pip install -r requirements.txt --group $*
	touch $@
