PYTHON ?= python3
VENV ?= .venv
FLOORS_ENV ?= .venv-floors
LATEST_ENV ?= .venv-latest
CONDA ?= micromamba
# `make test CONSTRAINTS=` takes whatever pip resolves today.
CONSTRAINTS ?= constraints.txt

.PHONY: install demo lint test test-floors test-latest gpu-check constraints

# Slim servers lack the libGL that opencv-python needs; the headless build of its version does not.
define ensure_opencv
	$(1)/bin/python -c 'import cv2' 2>/dev/null || { \
	    version=$$($(1)/bin/pip show opencv-python | sed -n 's/^Version: //p') && \
	    $(1)/bin/pip uninstall --quiet --yes opencv-python && \
	    $(1)/bin/pip install --quiet --force-reinstall --no-deps opencv-python-headless==$$version; }
endef

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml $(CONSTRAINTS)
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet $(addprefix --constraint=,$(CONSTRAINTS)) --editable '.[dev]'
	$(call ensure_opencv,$(VENV))
	touch $@

demo: install
	$(VENV)/bin/mmhandobj demo

lint: install
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

test: lint
	$(VENV)/bin/pytest --numprocesses 2

# The oldest environment that we support: Python 3.10 with a compiled mmcv, as OpenMMLab's users
# have it, and for each "name>=1.2" among pyproject.toml's dependencies, name==1.2.*.
$(FLOORS_ENV)/.installed: pyproject.toml
	$(CONDA) create --quiet --yes --prefix $(abspath $(FLOORS_ENV)) --channel conda-forge \
	    python=3.10 mmcv=2.1.0 pytorch=2.1.0 torchvision pip
	sed -n '/^dependencies/,/^]/s/^ *"\([A-Za-z0-9_-]*\)>=\([0-9.]*\).*/\1==\2.*/p' pyproject.toml \
	    > $(FLOORS_ENV)/floors.txt
	$(FLOORS_ENV)/bin/pip install --quiet --constraint=$(FLOORS_ENV)/floors.txt --editable '.[test]'
	$(call ensure_opencv,$(FLOORS_ENV))
	touch $@

test-floors: $(FLOORS_ENV)/.installed
	REQUIRE_COMPILED_MMCV=1 $(FLOORS_ENV)/bin/pytest --numprocesses 2

# What a new user gets today on the newest Python. It is built anew each time, with nothing pinned.
test-latest:
	$(CONDA) create --quiet --yes --prefix $(abspath $(LATEST_ENV)) --channel conda-forge \
	    python=3.14 python-gil pip
	$(LATEST_ENV)/bin/pip install --quiet '.[test]'
	$(call ensure_opencv,$(LATEST_ENV))
	$(LATEST_ENV)/bin/pytest 'tests/test_docs.py::test_a_guide_runs[README]'
	$(LATEST_ENV)/bin/mmhandobj demo --out $(LATEST_ENV)/demo

# The tests that run on CUDA, with a few steps of each paper-size network, and then the benchmark.
gpu-check: install
	$(VENV)/bin/python -c 'import torch; print(torch.cuda.get_device_name())'
	$(VENV)/bin/pytest -k cuda
	$(VENV)/bin/mmhandobj benchmark

constraints:
	$(PYTHON) -m venv .venv-pip
	.venv-pip/bin/pip install --quiet --upgrade pip
	.venv-pip/bin/python .ci/renew_constraints.py
