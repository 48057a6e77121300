"""Hand boxes and instance masks from binary masks."""

from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from mmdet.registry import DATASETS

from ...io.masks import HandMaskReader, MaskValue
from ...structures.run_lengths import encode_mask
from ..segmentation.mask_folders import pair_by_stem
from .base import Box, Frame, HandObjectDataset


def boxes_of_mask(mask: np.ndarray, gap: float, min_area: float) -> list[Box]:
    """One outlined hand for each group of nearby regions in a 0/1 mask."""
    reach = 2 * round(gap * len(mask) / 2) + 1
    count, groups = cv2.connectedComponents(cv2.dilate(mask, np.ones((reach, reach), np.uint8)))
    boxes = []
    for group in range(1, count):
        part = mask * (groups == group)
        if part.mean() >= min_area:
            x, y, width, height = cv2.boundingRect(part)
            corners = (x, y, x + width, y + height)
            boxes.append(Box('hand', corners, segmentation=encode_mask(part > 0)))
    return boxes


@DATASETS.register_module()
class MaskBoxDataset(HandObjectDataset):
    """A hand box and an instance mask for each connected region of a segmentation mask.

    Two hands that touch give one box. Objects count as unlabelled, not as absent.

    Args:
        data_prefix: `dict(img=..., masks=...)`, folders of images and masks of the same names.
        gap: Parts closer than this share of the height are one hand, cut by a tool or a watch.
        min_area: Parts under this share of the image are dropped.
        hand_values: As in `LoadHandMask`.
        **kwargs: The arguments of `HandObjectDataset`.
    """

    def __init__(
        self,
        gap: float = 0.04,
        min_area: float = 0.001,
        hand_values: Sequence[MaskValue] | None = None,
        **kwargs: Any,
    ) -> None:
        self.gap = gap
        self.min_area = min_area
        self.hand_values = hand_values
        super().__init__(**{'unlabelled_classes': ['object'], **kwargs})

    def read_frames(self) -> Iterator[Frame]:
        reader = HandMaskReader(self.hand_values)
        for pair in pair_by_stem(self.folder('img'), self.folder('masks')):
            mask = reader.read(pair['seg_map_path'])
            boxes = boxes_of_mask(mask, self.gap, self.min_area)
            yield Frame(pair['img_path'], boxes, (mask.shape[1], mask.shape[0]))
