"""Keeping box coordinates in fp32 under autocast. In bf16 they would be off by up to 4 pixels."""

from contextlib import AbstractContextManager
from typing import Any

import torch
from mmdet.models.detectors import semi_base, soft_teacher
from mmdet.models.roi_heads import SingleRoIExtractor
from mmdet.structures.bbox import bbox_project
from torch import Tensor, nn

from ..utils.attributes import overridden


def _features_to_fp32(extractor: nn.Module, arguments: tuple) -> tuple:
    features, *rest = arguments
    return [x.to(torch.promote_types(x.dtype, torch.float32)).contiguous() for x in features], *rest


def extract_rois_in_fp32(model: nn.Module) -> None:
    """Gives this model's RoI extractors fp32 features, because they cast boxes to that dtype."""
    for module in model.modules():
        if isinstance(module, SingleRoIExtractor):
            module.register_forward_pre_hook(_features_to_fp32)


def project_in_fp32(boxes: Tensor, *args: Any) -> Tensor:
    """mmdet's `bbox_project`, without autocast on its matrix product."""
    with torch.autocast('cuda' if boxes.is_cuda else 'cpu', enabled=False):
        return bbox_project(boxes, *args)


def projecting_in_fp32() -> AbstractContextManager:
    """Within this block, mmdet's semi-supervised detectors use `project_in_fp32`."""
    return overridden([semi_base, soft_teacher], 'bbox_project', lambda _: project_in_fp32)
