"""A project that works gives the same results with and without `import mmhandobj`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope='module')
def without_and_with(demo_dir, tmp_path_factory):
    root, seen = tmp_path_factory.mktemp('project'), []
    (root / 'data').symlink_to(demo_dir / 'data/source')
    for name, imports in dict(plain=[], imported=['mmhandobj']).items():
        (root / name).mkdir()
        command = sys.executable, Path(__file__).with_name('users_project.py'), root / name
        env = {**os.environ, 'CUDA_VISIBLE_DEVICES': ''}  # a GPU's sums vary from run to run
        done = subprocess.run([*command, *imports], capture_output=True, text=True, env=env)
        assert done.returncode == 0, done.stderr[-3000:]
        seen.append(json.loads((root / name / 'seen.json').read_text()))
    return seen


def test_settings_and_loaders_are_the_same(without_and_with):
    plain, imported = (dict(seen, mmdet=None, mmseg=None) for seen in without_and_with)
    assert imported == plain
    assert plain['pickled.pth'] == "{'ratio': Fraction(1, 3)}"
    assert plain['hands-fast'] == "{'weight': tensor([1.])}"


@pytest.mark.parametrize('package', ['mmdet', 'mmseg'])
def test_stock_training_gives_the_same_losses_files_and_config(without_and_with, package):
    plain, imported = without_and_with
    if package not in plain:
        pytest.skip('needs a compiled mmcv')
    assert imported[package] == plain[package]
    assert len(set(plain[package]['losses'])) == 4
    assert 'max_iters=4' in plain[package]['config']
