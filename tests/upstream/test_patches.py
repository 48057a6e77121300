import importlib

import numpy as np
import pytest
import torch
from mmengine.config import Config
from mmengine.device import get_device
from mmengine.logging import HistoryBuffer
from mmengine.registry import OPTIM_WRAPPERS
from mmengine.runner import CheckpointLoader

from mmhandobj.upstream import opencv_libgl
from mmhandobj.utils import precision


def test_mmengine_checkpoints_load(tmp_path):
    stored = dict(loss=HistoryBuffer([1.0, 3.0], [1, 1]), best=np.float32(2), ids=np.arange(3))
    torch.save(stored, tmp_path / 'a.pth')
    loaded = CheckpointLoader.load_checkpoint(str(tmp_path / 'a.pth'))
    assert loaded['loss'].statistics('mean') == loaded['best'] == 2
    assert loaded['ids'].tolist() == [0, 1, 2]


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


def test_missing_libgl_names_the_remedy(monkeypatch):
    def fail(name):
        raise ImportError('libGL.so.1: cannot open shared object file: No such file or directory')

    with monkeypatch.context() as patch, pytest.raises(ImportError, match='apt-get install libgl1'):
        patch.setattr(importlib, 'import_module', fail)
        opencv_libgl.apply()
