import pytest
import torch
from mmengine.config import Config
from support import build

from mmhandobj.models.decode_heads.refinenet_head import ChainedResidualPooling, ResidualConvUnit
from mmhandobj.models.segmentors.monte_carlo import dropout_layers
from mmhandobj.utils.paths import CONFIG_DIR


def make_multiplier(conv, factor):
    torch.nn.init.dirac_(conv.weight).data.mul_(factor)


def test_residual_conv_unit():
    unit = ResidualConvUnit(1, dropout=0)
    make_multiplier(unit.conv1, 2)
    make_multiplier(unit.conv2, 3)
    torch.nn.init.constant_(unit.conv1.bias, -1)
    output = unit(torch.tensor([[[[-4.0, 0.25, 2]]]]))
    assert output.flatten().tolist() == [-4, 0.25, 2 + 3 * (2 * 2 - 1)]


def test_chained_pooling_adds_every_stage_of_the_chain():
    pooling = ChainedResidualPooling(1, stages=2)
    for conv in pooling.convs:
        make_multiplier(conv, 2)
    output = pooling(torch.tensor([[[[1.0, 0, 0, 0, 0, 0]]]]))
    assert output.flatten().tolist() == [1 + 2 + 4, 2 + 4, 2 + 4, 4, 4, 0]


@pytest.mark.parametrize(
    ('name', 'in_backbone', 'in_head'),
    [('refinenet_r101', 0, 20), ('refinenet_r101_released', 33, 3)],
)
def test_dropout_placement_and_size(name, in_backbone, in_head):
    with torch.device('meta'):
        model = build(Config.fromfile(CONFIG_DIR / f'_base_/models/{name}.py').model, 'mmseg')
    assert [len(dropout_layers(stage)) for stage in model.stages()] == [in_backbone, in_head]
    convs = (
        2048 * 512 + (1024 + 512 + 256) * 256  # reductions
        + 14 * (512**2 + 3 * 256**2)  # five RCUs and four pooling stages a level
        + 512 * 256 + 5 * 256**2  # fusions
        + 256  # classifier
    )  # fmt: skip
    biases = 5 * (512 + 3 * 256) + 1
    assert sum(p.numel() for p in model.decode_head.parameters()) == 9 * convs + biases
