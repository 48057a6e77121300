"""The checkpoints of Shan et al. (`ddshan/hand_object_detector`), for `shan_r101_c4`."""

import re

import torch
from torch import Tensor

from ..utils.errors import InputError

CONFIG = 'hand_object/shan_r101_c4_100doh.py'

_RENAMES = {
    'RCNN_base.0': 'backbone.conv1',
    'RCNN_base.1': 'backbone.bn1',
    'RCNN_base.4': 'backbone.layer1',
    'RCNN_base.5': 'backbone.layer2',
    'RCNN_base.6': 'backbone.layer3',
    'RCNN_top.0': 'roi_head.shared_head.layer4',
    'RCNN_rpn.RPN_Conv': 'rpn_head.rpn_conv',
    'RCNN_rpn.RPN_cls_score': 'rpn_head.rpn_cls',
    'RCNN_rpn.RPN_bbox_pred': 'rpn_head.rpn_reg',
    'RCNN_cls_score': 'roi_head.bbox_head.fc_cls',
    'RCNN_bbox_pred': 'roi_head.bbox_head.fc_reg',
    'extension_layer.hand_contact_state_layer': 'roi_head.attribute_head.contact',
    'extension_layer.hand_dydx_layer': 'roi_head.attribute_head.offset',
    'extension_layer.hand_lr_layer': 'roi_head.attribute_head.side',
}
_KEY = re.compile(rf'(?:module\.)?({"|".join(map(re.escape, _RENAMES))})(\..+)')


def _in_our_class_order(part: str, value: Tensor) -> Tensor:
    """Their classes are background, object, hand; ours are hand, object, background."""
    if part == 'RCNN_rpn.RPN_cls_score':  # a two-way softmax is the sigmoid of the difference
        background, foreground = value.chunk(2)
        return foreground - background
    if part == 'RCNN_cls_score':
        return value.flip(0)
    if part == 'RCNN_bbox_pred':
        return torch.cat([value[8:], value[4:8]])
    return value


def convert_weights(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    converted = {'roi_head.attribute_head.learned': torch.ones(4, dtype=torch.bool)}
    for name, value in weights.items():
        match = _KEY.fullmatch(name)
        if match is None:
            raise InputError(f'{name} is no weight of the network of Shan et al.')
        converted[_RENAMES[match[1]] + match[2]] = _in_our_class_order(match[1], value)
    return converted
