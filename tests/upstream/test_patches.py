import importlib
import pickle

import numpy as np
import pytest
import torch
from mmdet.models.detectors import semi_base
from mmdet.models.roi_heads import SingleRoIExtractor
from mmengine.config import Config
from mmengine.device import get_device
from mmengine.logging import HistoryBuffer
from mmengine.registry import OPTIM_WRAPPERS
from mmengine.runner import CheckpointLoader

from mmhandobj.apis import run_training
from mmhandobj.demo.run import demo_config
from mmhandobj.upstream import opencv_libgl
from mmhandobj.utils import precision


class Call:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def test_mmengine_checkpoints_load(tmp_path):
    stored = dict(loss=HistoryBuffer([1.0, 3.0], [1, 1]), best=np.float32(2), ids=np.arange(3))
    torch.save(stored, tmp_path / 'a.pth')
    loaded = CheckpointLoader.load_checkpoint(str(tmp_path / 'a.pth'))
    assert loaded['loss'].statistics('mean') == loaded['best'] == 2
    assert loaded['ids'].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    'payload',
    [Call(print, 'ran'), Call(getattr, HistoryBuffer, '__init__'), Call(getattr, 'text', 'min')],
)
def test_checkpoints_cannot_call_anything_else(tmp_path, payload):
    torch.save(payload, tmp_path / 'a.pth')
    with pytest.raises(pickle.UnpicklingError):
        CheckpointLoader.load_checkpoint(str(tmp_path / 'a.pth'))


def test_resuming_does_not_run_config_text(demo_dir, source_checkpoint, tmp_path):
    checkpoint = torch.load(source_checkpoint)
    checkpoint['meta']['config'] = 'ratio = 1 / 0'
    torch.save(checkpoint, tmp_path / 'a.pth')
    cfg = demo_config('source', demo_dir)
    cfg.work_dir = str(tmp_path)
    assert run_training(cfg, resume=str(tmp_path / 'a.pth')).epoch == 12


@pytest.mark.parametrize(
    ('base', 'model'),
    [
        ('mmdet::retinanet/retinanet_r50_fpn_1x_coco.py', 'RetinaNet'),
        ('mmseg::_base_/models/fpn_r50.py', 'EncoderDecoder'),
        ('mmhandobj::bayesian/light_r18_6e_utg.py', 'BayesianSegmentor'),
    ],
)
def test_configs_inherit_across_packages(tmp_path, base, model):
    (tmp_path / 'mine.py').write_text(f'_base_ = {base!r}')
    assert Config.fromfile(tmp_path / 'mine.py').model.type == model


@pytest.mark.skipif(get_device() != 'cpu', reason='the patch is inert with a GPU')
@pytest.mark.parametrize(('native', 'dtype'), [(True, torch.bfloat16), (False, torch.float32)])
def test_amp_on_a_cpu_uses_bf16_only_where_it_is_native(monkeypatch, native, dtype):
    monkeypatch.setattr(precision, 'cpu_has_bf16', lambda: native)
    layer = torch.nn.Linear(2, 1, bias=False)
    expected = layer.weight.detach() - 1
    optimizer = torch.optim.SGD(layer.parameters(), lr=1)
    wrapper = OPTIM_WRAPPERS.build(dict(type='AmpOptimWrapper', optimizer=optimizer))
    with wrapper.optim_context(layer):
        output = layer(torch.ones(2))
    wrapper.update_params(output.sum())
    assert output.dtype == dtype
    assert torch.equal(layer.weight, expected)


def test_boxes_keep_their_precision_under_autocast():
    box = torch.tensor([[601.0, 0, 603, 2]])  # bf16 has only multiples of 4 here
    features = (torch.arange(700) == 602).expand(1, 1, 2, -1).bfloat16()
    extractor = SingleRoIExtractor(dict(type='RoIAlign', output_size=1), 1, [1])
    with torch.autocast('cpu', torch.bfloat16):
        assert torch.equal(semi_base.bbox_project(box, torch.eye(3)), box)
        assert extractor([features], torch.cat([torch.zeros(1, 1), box], 1)).item() == 0.5


def test_missing_libgl_names_the_remedy(monkeypatch):
    def fail(name):
        raise ImportError('libGL.so.1: cannot open shared object file: No such file or directory')

    with monkeypatch.context() as patch, pytest.raises(ImportError, match='apt-get install libgl1'):
        patch.setattr(importlib, 'import_module', fail)
        opencv_libgl.apply()
