"""Pictures of mmseg's and mmdet's data samples."""

from collections.abc import Sequence

import numpy as np
from mmdet.structures import DetDataSample
from mmseg.structures import SegDataSample

from ..structures.data_samples import to_hands_and_objects
from .boxes import draw_boxes
from .layout import grid, put_label
from .masks import draw_mask, draw_uncertainty


def _map(sample: SegDataSample, name: str) -> np.ndarray:
    return sample.get(name).data[0].cpu().numpy()


def segmentation_panels(image: np.ndarray, sample: SegDataSample) -> list[np.ndarray]:
    """The predicted mask over the image, and its uncertainty."""
    truth = _map(sample, 'gt_sem_seg') if 'gt_sem_seg' in sample else None
    panels = [draw_mask(image, _map(sample, 'pred_sem_seg'), truth)]
    if 'uncertainty' in sample:
        panels.append(put_label(draw_uncertainty(_map(sample, 'uncertainty')), 'uncertainty'))
    return panels


def draw_prediction(
    image: np.ndarray,
    sample: SegDataSample | DetDataSample,
    classes: Sequence[str],
    score_thr: float = 0.3,
) -> np.ndarray:
    if isinstance(sample, DetDataSample):
        return draw_boxes(image, *to_hands_and_objects(sample.pred_instances, classes, score_thr))
    panels = segmentation_panels(image, sample)
    return grid(panels, len(panels))
