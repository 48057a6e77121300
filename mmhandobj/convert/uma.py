"""The checkpoints of the UMA authors (`cai-mj/UMA`), for `refinenet_r101_released`."""

import re

from torch import Tensor

from ..utils.errors import InputError

CONFIG = 'bayesian/refinenet_r101_released_20e_egtea.py'

# Their levels count from the deepest, and their units from 1.
_UNIT = r'\.0\.(?P<unit>\d)_conv'
_PARTS = {
    r'p_ims1d2_outl(\d)_dimred': '{level}.reduce',
    rf'adapt_stage(\d)_b{_UNIT}': '{level}.input_units.{unit}.conv1',
    rf'adapt_stage(\d)_b{_UNIT}_relu_varout_dimred': '{level}.input_units.{unit}.conv2',
    r'adapt_stage(\d)_b2_joint_varout_dimred': '{level}.fuse_own',
    r'mflow_conv_g(\d)_pool\.0\.(?P<unit>\d)_outvar_dimred': '{level}.pooling.convs.{unit}',
    rf'mflow_conv_g(\d)_b{_UNIT}': '{level}.output_units.{unit}.conv1',
    rf'mflow_conv_g(\d)_b{_UNIT}_relu_varout_dimred': '{level}.output_units.{unit}.conv2',
    r'mflow_conv_g(\d)_b3_joint_varout_dimred': '{finer}.fuse_deeper',
}


def _our_layer_name(layer: str) -> str:
    if re.match(r'conv1|bn1|layer\d', layer):
        return f'backbone.net.{layer}'
    if layer == 'clf_conv':
        return 'decode_head.conv_seg'
    for pattern, name in _PARTS.items():
        if match := re.fullmatch(pattern, layer):
            level, unit = 4 - int(match[1]), int(match.groupdict().get('unit', 1)) - 1
            return 'decode_head.levels.' + name.format(level=level, finer=level - 1, unit=unit)
    raise InputError(f"{layer} is no layer of the UMA authors' network")


def convert_weights(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    converted = {}
    for name, value in weights.items():
        layer, _, kind = name.removeprefix('module.').rpartition('.')
        converted[f'{_our_layer_name(layer)}.{kind}'] = value
    return converted
