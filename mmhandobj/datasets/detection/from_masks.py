from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from mmdet.registry import DATASETS

from ...io.masks import read_hand_mask
from ..segmentation.mask_folders import pair_by_stem
from .base import Box, Frame, HandObjectDataset


def boxes_of_mask(mask: np.ndarray, gap: float, min_area: float) -> list[Box]:
    reach = 2 * round(gap * len(mask) / 2) + 1
    count, groups = cv2.connectedComponents(cv2.dilate(mask, np.ones((reach, reach), np.uint8)))
    boxes = []
    for group in range(1, count):
        part = mask * (groups == group)
        if part.mean() >= min_area:
            x, y, width, height = cv2.boundingRect(part)
            boxes.append(Box('hand', (x, y, x + width, y + height)))
    return boxes


@DATASETS.register_module()
class MaskBoxDataset(HandObjectDataset):
    """Hand boxes from the masks in `data_prefix.masks`, named as the images in `data_prefix.img`.

    Two hands that touch give one box. Objects count as unlabelled, not as absent.

    Args:
        gap: Parts closer than this share of the height are one hand, cut by a tool or a watch.
        min_area: Parts under this share of the image are dropped.
        hand_values: As in `LoadHandMask`.
    """

    def __init__(
        self,
        gap: float = 0.04,
        min_area: float = 0.001,
        hand_values: Sequence[int] | None = None,
        **kwargs: Any,
    ) -> None:
        self.gap = gap
        self.min_area = min_area
        self.hand_values = hand_values
        super().__init__(**{'unlabelled_classes': ['object'], **kwargs})

    def read_frames(self) -> Iterator[Frame]:
        for pair in pair_by_stem(self.folder('img'), self.folder('masks')):
            mask = read_hand_mask(pair['seg_map_path'], self.hand_values)
            boxes = boxes_of_mask(mask, self.gap, self.min_area)
            yield Frame(pair['img_path'], boxes, (mask.shape[1], mask.shape[0]))
