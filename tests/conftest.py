import gc
import os
from pathlib import Path

# Before torch loads: the suite runs one process on each core.
os.environ.setdefault('OMP_NUM_THREADS', '1')

import pytest
import torch
from hypothesis import settings
from mmengine.registry import DefaultScope
from scenes import scenes_config, write_scenes

from mmhandobj.apis import run_training
from mmhandobj.demo.run import demo_config
from mmhandobj.demo.synthetic import write_demo_data
from mmhandobj.io.images import list_images, read_image

settings.register_profile('seeded', derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile('seeded')

gc.freeze()  # every mmengine dataset runs a collection, which would walk all that was imported

REPO = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def _seeded_and_without_scope():
    torch.manual_seed(0)
    DefaultScope._instance_dict.clear()


@pytest.fixture(params=['cpu', 'cuda'])
def device(request):
    if request.param == 'cuda' and not torch.cuda.is_available():
        pytest.skip('needs a GPU')
    return torch.device(request.param)


@pytest.fixture(scope='session')
def real_data():
    """Finds a real dataset, or skips the test."""

    def find(name):
        for root in (REPO / 'data', REPO.parent / 'shared' / 'data'):
            if (root / name).exists():
                return root / name
        pytest.skip(f'needs data/{name}')

    return find


@pytest.fixture(scope='session')
def demo_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp('demo')
    write_demo_data(folder / 'data', train=21, test=5)
    return folder


@pytest.fixture(scope='session')
def source_checkpoint(demo_dir):
    cfg = demo_config('source', demo_dir)
    cfg.train_dataloader.batch_size = 2
    run_training(cfg)
    return demo_dir / 'source' / 'epoch_12.pth'


@pytest.fixture
def uma_config(demo_dir, source_checkpoint, tmp_path):
    cfg = demo_config('uma', demo_dir)
    cfg.work_dir = str(tmp_path / 'uma')
    cfg.train_cfg.max_epochs = 3
    return cfg


@pytest.fixture(scope='session')
def scenes_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp('scenes')
    write_scenes(folder)
    return folder


@pytest.fixture(scope='session')
def detector_checkpoint(scenes_dir):
    """A small detector that has learned the eight scenes by heart."""
    cfg = scenes_config(scenes_dir, scenes_dir / 'overfit')
    cfg.train_cfg.max_iters = 300
    run_training(cfg)
    return scenes_dir / 'overfit' / 'iter_300.pth'


@pytest.fixture
def scene_images(scenes_dir):
    return [read_image(path) for path in list_images(scenes_dir / 'images')]
