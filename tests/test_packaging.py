import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPO = Path(__file__).parent.parent


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@pytest.mark.skipif(shutil.which('git') is None or not (REPO / '.git').exists(), reason='needs git')
def test_an_install_from_git_trains_and_predicts_outside_the_checkout(demo_dir, tmp_path):
    site = tmp_path / 'site'
    run(sys.executable, '-m', 'pip', 'install', '--no-deps', '-t', site, f'git+{REPO.as_uri()}')
    assert (site / 'mmhandobj/.mim/configs/demo/source.py').is_file()
    assert (site / 'mmhandobj/.mim/model-index.yml').is_file()
    options = 'train_cfg.max_epochs=1', f'train_dataloader.dataset.data_root={demo_dir}/data/source'
    command = site / 'bin/mmhandobj', 'train', 'configs/demo/source.py', '--cfg-options', *options
    run(*command, cwd=tmp_path, env={**os.environ, 'PYTHONPATH': str(site)})
    assert (tmp_path / 'work_dirs/source/epoch_1.pth').is_file()
    offline = dict(PYTHONPATH=str(site), HF_HUB_OFFLINE='1', HF_HUB_CACHE=str(tmp_path / 'empty'))
    command = site / 'bin/mmhandobj', 'predict', demo_dir / 'data/source/test', '--out', 'out'
    assert run(*command, cwd=tmp_path, env={**os.environ, **offline}).startswith('5 frames')


def test_every_imported_library_is_declared():
    declared = re.findall(r'"([\w-]+)[<>=;"]', (REPO / 'pyproject.toml').read_text())
    other_names = {'PIL': 'pillow', 'cv2': 'opencv-python', 'mmcv': 'mmcv-lite'}
    other_names |= dict(mmseg='mmsegmentation', yaml='pyyaml')
    imported = set()
    for file in (REPO / 'mmhandobj').rglob('*.py'):
        for node in ast.walk(ast.parse(file.read_text(encoding='utf-8'))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition('.')[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition('.')[0])
    libraries = imported - sys.stdlib_module_names - {'mmhandobj_launcher'}
    libraries.remove('mediapipe')  # a benchmark runs it in an environment of its own
    assert {other_names.get(name, name.replace('_', '-')) for name in libraries} <= set(declared)
