"""A few steps of each paper-size network, at its own input size, from random weights."""

import shutil

import pytest
import torch
from support import changed_parts, weights

from mmhandobj.apis import load_config, run_training

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason='needs a GPU')

# fp16 skips its first steps, until the loss scale has settled.
SMALL_RUN = {'train_dataloader.num_workers': 0, 'optim_wrapper.loss_scale': dict(init_scale=1.0)}


@pytest.mark.parametrize('name', ['refinenet_r101', 'refinenet_r101_released'])
def test_refinenet_trains_and_adapts(name, demo_dir, tmp_path):
    options = {
        **SMALL_RUN,
        'model.backbone.pretrained': False,
        'train_cfg.max_epochs': 1,
        'train_dataloader': dict(persistent_workers=False, dataset=dict(indices=4)),
    }
    source = load_config(f'configs/bayesian/{name}_20e_utg.py', options, tmp_path)
    source.train_dataloader.dataset.data_root = str(demo_dir / 'data/source')
    run_training(source)
    uma = load_config(f'configs/uma/uma_{name}_utg-to-yhg.py', options, tmp_path / 'uma')
    uma.train_dataloader.dataset.images = str(demo_dir / 'data/target/train')
    uma.load_from = str(tmp_path / 'epoch_1.pth')
    run_training(uma)
    before, after = weights(uma.load_from), weights(tmp_path / 'uma/adapted.pth')
    assert changed_parts(before, after) == {'backbone', 'decode_head'}


@pytest.mark.parametrize(
    ('name', 'options'),
    [
        (
            'background_mixup/shan_r101_c4_bgmix',
            {'load_from': None, 'train_cfg.max_epochs': 1, 'train_dataloader.dataset.indices': 3},
        ),
        (
            'semi_supervised/unbiased-teacher_bgmix_r50_fpn',
            {
                'model.detector.backbone.pretrained': False,
                'train_cfg.max_iters': 3,
                'custom_hooks.TeacherHook.burn_in': 1,
            },
        ),
    ],
)
def test_the_detectors_train(name, options, scenes_dir, tmp_path, monkeypatch):
    shutil.copytree(scenes_dir, tmp_path / 'data/lab', ignore=shutil.ignore_patterns('overfit'))
    shutil.copytree(scenes_dir / 'images', tmp_path / 'data/lab/unlabelled')
    shutil.copytree(scenes_dir / 'backgrounds', tmp_path / 'data/backgrounds_epic')
    monkeypatch.chdir(tmp_path)
    runner = run_training(load_config(f'configs/{name}_lab.py', SMALL_RUN | options))
    assert runner.iter == 3  # SanityHook would have stopped at a loss that is not finite
    assert getattr(runner.model, 'student', runner.model).roi_head.attribute_head.side.bias.is_cuda
    assert runner.optim_wrapper.optimizer.state  # it took a step, and did not skip them all
