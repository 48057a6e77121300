from collections.abc import Sequence
from typing import Any

import numpy as np
from mmengine.evaluator import BaseMetric
from mmseg.registry import METRICS
from torch.nn import functional as F

from ..datasets.pseudo_labels import IGNORE
from ..errors import InputError


def overlap_scores(intersections: np.ndarray, unions: np.ndarray) -> dict[str, float]:
    """IoU and F1 from each image's pixel counts. Images with an empty union are left out."""
    scored = unions > 0
    if not scored.any():
        return dict.fromkeys(('IoU', 'F1', 'pooled_IoU', 'pooled_F1'), float('nan'))
    hits, unions = intersections[scored], unions[scored]
    return dict(
        IoU=float(np.mean(hits / unions)),
        F1=float(np.mean(2 * hits / (hits + unions))),
        pooled_IoU=float(hits.sum() / unions.sum()),
        pooled_F1=float(2 * hits.sum() / (hits + unions).sum()),
    )


@METRICS.register_module()
class HandMaskMetric(BaseMetric):
    """Hand IoU and F1 in [0, 1]: averaged over images as in the UMA paper, and pooled over pixels.

    An image with no hand is skipped if none is predicted, and scores 0 otherwise.

    Args:
        size: (width, height) to score at; the paper's is 256x256. By default, each image's own.
    """

    default_prefix = 'hand'

    def __init__(self, size: tuple[int, int] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.size = size

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for sample in data_samples:
            predicted, truth = sample['pred_sem_seg']['data'], sample['gt_sem_seg']['data']
            if predicted.shape != truth.shape:
                raise InputError(
                    'the true masks were resized: for testing, put LoadHandMask after Resize'
                )
            if self.size is not None:
                predicted, truth = (
                    F.interpolate(mask[None].float(), self.size[::-1], mode='nearest-exact')
                    for mask in (predicted, truth)
                )
            predicted, truth = (predicted == 1) & (truth != IGNORE), truth == 1
            self.results.append((int((predicted & truth).sum()), int((predicted | truth).sum())))

    def compute_metrics(self, results: list[tuple[int, int]]) -> dict[str, float]:
        return overlap_scores(*np.array(results).T)
