import importlib
import os
import pkgutil
import subprocess

import numpy as np
import pytest
import torch
from mmengine.config import Config
from mmengine.device import get_device
from mmengine.dist import init_dist
from mmengine.logging import HistoryBuffer
from mmengine.registry import OPTIM_WRAPPERS
from mmengine.runner import CheckpointLoader
from mmengine.utils.dl_utils import mmcv_full_available

from mmhandobj.upstream import find_loader, opencv_libgl
from mmhandobj.utils import precision
from mmhandobj.utils.device import default_device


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


def test_the_ops_are_found_without_find_loader(monkeypatch):
    monkeypatch.delattr(pkgutil, 'find_loader', raising=False)
    for module in (find_loader.misc, find_loader.ext_loader):
        monkeypatch.setattr(module, 'pkgutil', pkgutil)
    find_loader.apply()
    assert mmcv_full_available()
    assert not hasattr(pkgutil, 'find_loader')


@pytest.mark.parametrize('launcher', ['slurm', 'mpi'])
def test_cluster_launchers_use_gloo_on_a_cpu(monkeypatch, launcher):
    joined = []
    monkeypatch.setattr(
        torch.distributed, 'init_process_group', lambda backend: joined.append(backend)
    )
    monkeypatch.setattr(subprocess, 'getoutput', lambda command: 'localhost')  # Slurm's scontrol
    monkeypatch.setattr(torch.multiprocessing, 'set_start_method', lambda method: None)
    slurm = dict(SLURM_PROCID='1', SLURM_NTASKS='2', SLURM_LOCALID='1', SLURM_NODELIST='localhost')
    mpi = {
        f'OMPI_COMM_WORLD_{key}': n for key, n in dict(RANK='1', LOCAL_RANK='1', SIZE='2').items()
    }
    monkeypatch.setattr(os, 'environ', dict(slurm, **mpi, MASTER_ADDR='localhost'))
    with default_device('cpu'):
        init_dist(launcher)
    assert (joined, os.environ['RANK'], os.environ['WORLD_SIZE']) == (['gloo'], '1', '2')
