from collections.abc import Sequence
from typing import Any

import numpy as np
from mmengine.evaluator import BaseMetric
from mmseg.registry import METRICS
from torch.nn import functional as F

from ..structures.pseudo_labels import IGNORE
from ..utils.errors import InputError

# Shares of an image's pixels.
_SMALL_HANDS, _FALSE_ALARM = 0.03, 0.002


def overlap_scores(intersections: np.ndarray, unions: np.ndarray) -> dict[str, float]:
    """IoU and F1 from each image's pixel counts. Images with an empty union are left out."""
    scored = unions > 0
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

    In those, an image with no hand is skipped if none is predicted, and scores 0 otherwise.
    `IoU_with_hands` leaves all such images out, and `IoU_small_hands` and `IoU_large_hands` split
    it by whether the hands cover under 3% of the image. Of the images with no hand, `false_hand` is
    the mean share of pixels called hand, and `false_alarms` the share where that is over 0.2%.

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
            counts = predicted & truth, predicted | truth, truth
            self.results.append((*(int(mask.sum()) for mask in counts), truth.numel()))

    def compute_metrics(self, results: list[tuple[int, ...]]) -> dict[str, float]:
        intersections, unions, hands, pixels = np.array(results).T
        scores = overlap_scores(intersections, unions) if hands.any() else {}
        shown, small = hands > 0, hands < _SMALL_HANDS * pixels
        groups = dict(with_hands=shown, small_hands=shown & small, large_hands=shown & ~small)
        for name, images in groups.items():
            if images.any():
                scores[f'IoU_{name}'] = float(np.mean(intersections[images] / unions[images]))
        if not shown.all():
            called_hand = (unions / pixels)[~shown]
            scores['false_hand'] = float(called_hand.mean())
            scores['false_alarms'] = float(np.mean(called_hand > _FALSE_ALARM))
        return scores
