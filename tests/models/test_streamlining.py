import copy

import pytest
import torch
from mmengine.structures import PixelData
from mmseg.structures import SegDataSample
from support import build

from mmhandobj.apis import load_config
from mmhandobj.models.streamlining import replica, streamline


def shipped(name, **options):
    return build(dict(load_config(f'configs/{name}.py').model, **options), 'mmseg')


def batch_norms(model):
    return [module for module in model.modules() if isinstance(module, torch.nn.BatchNorm2d)]


@pytest.mark.parametrize('norm_stats', ['running', 'image'])
@pytest.mark.parametrize('name', ['light_mobilenetv3', 'light_r18'])
def test_folding_batch_norm_changes_no_estimate(name, norm_stats):
    model = shipped(f'_base_/models/{name}', half=False, norm_stats=norm_stats, shape_prior=None)
    images = torch.randn(4, 3, 64, 96)
    for norm in batch_norms(model):
        norm.momentum = None
        torch.nn.init.uniform_(norm.weight, 0.5, 1.5)
        torch.nn.init.normal_(norm.bias, std=0.3)
    model.train()(images)
    fast = streamline(streamline(copy.deepcopy(model)))
    expected = model.estimate(images)
    assert expected[:, 0].std() > 0.02
    torch.testing.assert_close(fast.estimate(images), expected, atol=1e-3, rtol=0)
    assert (len(batch_norms(fast)) <= 4) == (norm_stats == 'running')


def test_a_replica_shares_weights_and_no_layer():
    model = shipped('_base_/models/light_r18')
    other = replica(model)
    assert [*map(id, other.parameters())] == [*map(id, model.parameters())]
    assert not set(other.modules()) & set(model.modules())


@pytest.mark.parametrize('name', ['bayesian/light_r18_6e_utg', 'uma/uma_light_r18_utg-to-yhg'])
def test_a_segmentors_step_never_waits_for_the_device(name):
    # Meta tensors hold no values, so anything that needs one on the host fails.
    model = shipped(name).to('meta').train()
    labels = PixelData(data=torch.ones(1, 64, 64, dtype=torch.long, device='meta'))
    losses = model.loss(
        torch.ones(2, 3, 64, 64, device='meta'), [SegDataSample(gt_sem_seg=labels)] * 2
    )
    model.parse_losses(losses)[0].backward()
    assert model.decode_head.conv_seg.weight.grad is not None
