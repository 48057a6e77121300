PYTHON ?= python3
VENV ?= .venv
COMPILED_ENV ?= .venv-mmcv
CONDA ?= micromamba

.PHONY: install demo lint test test-compiled-mmcv

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable '.[dev]'
	@# Slim servers lack the libGL that opencv-python needs; the headless build does without.
	$(VENV)/bin/python -c 'import cv2' 2>/dev/null || { \
	    $(VENV)/bin/pip uninstall --quiet --yes opencv-python && \
	    $(VENV)/bin/pip install --quiet --force-reinstall --no-deps opencv-python-headless; }
	touch $@

demo: install
	$(VENV)/bin/mmhandobj demo

lint: install
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

test: lint
	$(VENV)/bin/pytest --numprocesses 2

# An OpenMMLab environment as users already have it, with this package then installed into it.
$(COMPILED_ENV)/.installed: pyproject.toml
	$(CONDA) create --quiet --yes --prefix $(abspath $(COMPILED_ENV)) --channel conda-forge \
	    python=3.10 mmcv=2.1.0 torchvision pip
	$(COMPILED_ENV)/bin/pip install --quiet mmdet==3.3.0 mmsegmentation==1.2.2 ftfy regex \
	    'numpy<2' 'opencv-python-headless<4.11'
	$(COMPILED_ENV)/bin/pip install --quiet --editable '.[test]'
	touch $@

test-compiled-mmcv: $(COMPILED_ENV)/.installed
	REQUIRE_COMPILED_MMCV=1 $(COMPILED_ENV)/bin/pytest --numprocesses 2
