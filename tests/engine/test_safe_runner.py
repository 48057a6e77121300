"""The policies of our commands. Kills and full disks are in test_interruptions.py."""

import numpy as np
import pytest
import torch
from mmdet.models.roi_heads import SingleRoIExtractor
from mmengine.logging import HistoryBuffer
from mmengine.registry import RUNNERS
from mmengine.runner import CheckpointLoader, Runner
from PIL import Image
from scenes import scenes_config

from mmhandobj.apis import run_training
from mmhandobj.apis.train.runs import build_runner
from mmhandobj.checkpoints import read_checkpoint
from mmhandobj.datasets.transforms import LoadUprightImage
from mmhandobj.demo.run import demo_config
from mmhandobj.engine import SafeCheckpointHook, SafeRunner
from mmhandobj.utils.errors import InputError


class Call:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


@pytest.fixture
def source_config(demo_dir, tmp_path):
    cfg = demo_config('source', demo_dir)
    cfg.work_dir, cfg.train_cfg.max_epochs = str(tmp_path / 'run'), 1
    return cfg


@pytest.mark.parametrize(
    'payload',
    [Call(print, 'ran'), Call(getattr, HistoryBuffer, '__init__'), Call(getattr, 'text', 'min')],
)
def test_a_checkpoint_can_call_nothing(tmp_path, payload, monkeypatch):
    monkeypatch.setenv('TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD', '1')
    torch.save(dict(meta={}, payload=payload), tmp_path / 'a.pth')
    with pytest.raises(InputError, match='not a checkpoint of plain tensors'):
        read_checkpoint(tmp_path / 'a.pth')


@pytest.mark.parametrize('place', ['load_from', 'init_cfg'])
def test_the_runner_runs_no_code_from_a_checkpoint(source_config, tmp_path, monkeypatch, place):
    monkeypatch.setenv('TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD', '1')
    file, stock_loader = str(tmp_path / 'a.pth'), CheckpointLoader._schemes['']
    torch.save(dict(state_dict={}, payload=Call(print, 'ran')), file)
    if place == 'load_from':
        source_config.load_from = file
    else:
        source_config.model.init_cfg = dict(type='Pretrained', checkpoint=file)
    with pytest.raises(Exception, match='print'):
        SafeRunner.from_cfg(source_config).train()
    assert CheckpointLoader._schemes[''] is stock_loader


def test_resuming_does_not_run_config_text(source_config, source_checkpoint, tmp_path):
    checkpoint = torch.load(source_checkpoint)
    checkpoint['meta']['config'] = 'ratio = 1 / 0'
    torch.save(checkpoint, tmp_path / 'a.pth')
    assert run_training(source_config, resume=str(tmp_path / 'a.pth')).epoch == 12


def test_the_tools_of_mmseg_get_it_from_a_shipped_config(source_config, tmp_path):
    RUNNERS.build(source_config).train()
    assert read_checkpoint(tmp_path / 'run/epoch_1.pth')['meta']['format_version'] == 1


def test_a_users_own_runner_keeps_its_methods_and_gains_ours(source_config, monkeypatch):
    class OwnRunner(Runner):
        def train(self):
            return 'own'

    monkeypatch.setitem(RUNNERS.module_dict, 'OwnRunner', OwnRunner)
    source_config.runner_type = 'OwnRunner'
    runner = build_runner(source_config)
    assert runner.train() == 'own'
    assert any(isinstance(hook, SafeCheckpointHook) for hook in runner.hooks)


def test_rois_keep_their_precision_under_autocast(scenes_dir, tmp_path):
    cfg = scenes_config(scenes_dir, tmp_path)
    cfg.model.roi_head.bbox_roi_extractor.update(out_channels=1, featmap_strides=[1])
    cfg.model.roi_head.bbox_roi_extractor.roi_layer.output_size = 1
    ours = build_runner(cfg).model.roi_head.bbox_roi_extractor.cpu()
    roi = torch.tensor([[0, 601.0, 0, 603, 2]])  # bf16 has only multiples of 4 here
    features = (torch.arange(700) == 602).expand(1, 1, 2, -1).bfloat16()
    with torch.autocast('cpu', torch.bfloat16):
        assert ours([features], roi).item() == 0.5
    assert type(ours) is SingleRoIExtractor


def test_a_training_image_is_upright_and_an_empty_one_may_be_ignored(tmp_path):
    exif = Image.Exif()
    exif[274] = 6  # a quarter turn
    Image.fromarray(np.zeros((8, 16, 3), np.uint8)).save(tmp_path / 'a.webp', exif=exif)
    assert LoadUprightImage()(dict(img_path=tmp_path / 'a.webp'))['img'].shape == (16, 8, 3)
    for name in ('b.webp', 'b.jpg'):
        (tmp_path / name).write_text('text')
        results = dict(img_path=str(tmp_path / name))
        assert LoadUprightImage(ignore_empty=True)(results) is None
        with pytest.raises(InputError, match=f'{name}: not a readable image'):
            LoadUprightImage()(results)
