"""The box conventions of the first Faster R-CNN, which Shan et al.'s weights were trained with.

A box includes its last pixel. mmdet's `Legacy` classes round and centre differently.
"""

from typing import Any

import torch
from mmdet.models.task_modules import AnchorGenerator, DeltaXYWHBBoxCoder
from mmdet.registry import TASK_UTILS
from mmdet.structures.bbox import get_box_tensor
from torch import Tensor


@TASK_UTILS.register_module()
class CaffeAnchorGenerator(AnchorGenerator):
    """mmdet's `AnchorGenerator`, with its arguments, but rounding each shape before scaling it."""

    def gen_single_level_base_anchors(
        self, base_size: float, scales: Tensor, ratios: Tensor, center: Any = None
    ) -> Tensor:
        widths = (base_size / ratios.sqrt()).round()
        shapes = torch.stack([widths, (widths * ratios).round()], dim=1)
        half_extents = ((shapes[:, None] * scales[:, None]).flatten(0, 1) - 1) / 2
        return (base_size - 1) / 2 + torch.cat([-half_extents, half_extents], dim=1)


def _with_last_pixel(boxes: Any) -> Tensor:
    boxes = get_box_tensor(boxes)
    return boxes + boxes.new_tensor([0, 0, 1, 1])


@TASK_UTILS.register_module()
class CaffeBoxCoder(DeltaXYWHBBoxCoder):
    """mmdet's `DeltaXYWHBBoxCoder`, with its arguments, for boxes that include their last pixel.

    Like the original, it adds that pixel to each size and does not take it off in decoding.
    """

    def encode(self, bboxes: Any, gt_bboxes: Any) -> Tensor:
        return super().encode(_with_last_pixel(bboxes), _with_last_pixel(gt_bboxes))

    def decode(self, bboxes: Any, pred_bboxes: Tensor, max_shape: Any = None) -> Tensor:
        last_pixel = None if max_shape is None else (max_shape[0] - 1, max_shape[1] - 1)
        return super().decode(_with_last_pixel(bboxes), pred_bboxes, last_pixel)
