"""Under autocast, mmdet rounds box coordinates to half precision: in bf16, by up to 4 pixels.

Its RoI extractor casts boxes to the type of the features, and its semi-supervised detectors project
them with a matrix product.
"""

import functools
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor


def apply() -> None:
    # Not at the top: these need `mmcv._ext` to be in place.
    from mmdet.models.detectors import semi_base, soft_teacher
    from mmdet.models.roi_heads import SingleRoIExtractor
    from mmdet.structures.bbox import bbox_project

    extract = SingleRoIExtractor.forward

    @functools.wraps(extract)
    def extract_in_fp32(self: Any, feats: Sequence[Tensor], *args: Any, **kwargs: Any) -> Tensor:
        feats = [x.to(torch.promote_types(x.dtype, torch.float32)).contiguous() for x in feats]
        return extract(self, feats, *args, **kwargs)

    def project_in_fp32(boxes: Tensor, *args: Any) -> Tensor:
        with torch.autocast(boxes.device.type, enabled=False):
            return bbox_project(boxes, *args)

    SingleRoIExtractor.forward = extract_in_fp32
    semi_base.bbox_project = soft_teacher.bbox_project = project_in_fp32
