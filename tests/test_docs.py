"""The commands and snippets of the README and the guides run, on small synthetic data."""

import importlib.util
import re
import shlex
import shutil
from pathlib import Path

import pytest
from mmengine.config import Config
from support import cli, write_video

from mmhandobj.apis.train import runs
from mmhandobj.io.images import list_images, read_image, write_image

REPO = Path(__file__).parent.parent
PAGES = [REPO / 'README.md', *sorted((REPO / 'docs').rglob('*.md'))]
GUIDES = [
    'README',
    *(f'docs/{name}' for name in ('inputs', 'predict', 'track', 'export', 'adapt')),
    *(f'docs/{name}' for name in ('training', 'datasets', 'uma', 'detection', 'background_mixup')),
]
# They install, download, or need files that cannot be made here.
NOT_RUN = ('make ', 'pip ', 'mmhandobj fetch', 'mmhandobj convert')


@pytest.fixture
def workplace(demo_dir, scenes_dir, tmp_path, monkeypatch):
    frames = [read_image(path) for path in list_images(demo_dir / 'data/source/train')[:12]]
    write_video(tmp_path / 'my_video.mp4', frames)
    write_video(tmp_path / 'my_room.mp4', [read_image(scenes_dir / 'backgrounds/0.png')])
    write_image(tmp_path / 'frame.jpg', frames[0])
    shutil.copytree(scenes_dir, tmp_path / 'data/lab', ignore=shutil.ignore_patterns('overfit'))
    shutil.copy(scenes_dir / 'train.json', tmp_path / 'data/lab/test.json')
    for name, domain in dict(UTG='source', Yale_Human_Grasp='target').items():
        shutil.copytree(demo_dir / 'data' / domain, tmp_path / 'data' / name)
    monkeypatch.chdir(tmp_path)
    build_runner = runs.build_runner

    def build_small_runner(cfg):
        """One step, saved under the name that the whole run would end with."""
        unit = 'epoch' if 'max_epochs' in cfg.train_cfg else 'iter'
        cfg.default_hooks.checkpoint.filename_tmpl = f'{unit}_{cfg.train_cfg[f"max_{unit}s"]}.pth'
        cfg.train_cfg[f'max_{unit}s'] = 1
        for loader in (cfg.train_dataloader, cfg.test_dataloader):
            loader.update(batch_size=1, num_workers=0, persistent_workers=False)
            for part in loader.dataset.get('datasets', [loader.dataset]):
                part.get('dataset', part).indices = 1
        return build_runner(cfg)

    monkeypatch.setattr(runs, 'build_runner', build_small_runner)


def run_command(line):
    if line.startswith(NOT_RUN) or ('.onnx' in line and not importlib.util.find_spec('onnxscript')):
        return
    _, *arguments = shlex.split(
        re.sub(r'^python tools/(\w+)\.py', r'mmhandobj \1', line), comments=True
    )
    cli(*arguments)


@pytest.mark.usefixtures('workplace')
@pytest.mark.parametrize('guide', GUIDES)
def test_a_guide_runs(guide):
    text = (REPO / f'{guide}.md').read_text(encoding='utf-8')
    blocks = re.findall(r'```(bash|python)\n(.*?)```', text, re.DOTALL)
    assert blocks
    if 'import onnxruntime' in text:
        pytest.importorskip('onnxruntime')
    for language, code in blocks:
        if language == 'bash':
            for line in code.replace('\\\n', ' ').splitlines():
                run_command(line)
        elif code.startswith('_base_'):
            Path('mine.py').write_text(code)
            assert Config.fromfile('mine.py').model
        else:
            exec(code, {})


@pytest.mark.parametrize('page', PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r'\]\((?!http)([^)#]*)#?([^)]*)\)', page.read_text(encoding='utf-8')
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r'^#+ (.*)', target.read_text(encoding='utf-8'), re.MULTILINE)
            assert anchor in [re.sub(r'[^\w -]', '', h).lower().replace(' ', '-') for h in headings]
