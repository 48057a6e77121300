"""`RandomErasing` returns plain `HorizontalBoxes` for a subclass, whose extra fields are lost."""

import numpy as np
from mmdet.datasets.transforms import RandomErasing
from mmdet.structures.bbox import HorizontalBoxes

_drop_erased_boxes = RandomErasing._transform_bboxes


def _drop_erased_boxes_by_indexing(self: RandomErasing, results: dict, patches: list) -> None:
    boxes, labels = results['gt_bboxes'], results['gt_bboxes_labels']
    if type(boxes) is HorizontalBoxes:
        _drop_erased_boxes(self, results, patches)
        return
    # With row numbers in place of the labels, the result tells which rows mmdet kept.
    results['gt_bboxes_labels'] = np.arange(len(boxes))
    _drop_erased_boxes(self, results, patches)
    kept = results['gt_bboxes_labels']
    results.update(gt_bboxes=boxes[kept], gt_bboxes_labels=labels[kept])


def apply() -> None:
    RandomErasing._transform_bboxes = _drop_erased_boxes_by_indexing
