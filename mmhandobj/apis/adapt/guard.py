"""Deciding without labels whether adaptation can help, and whether it did."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...engine.labeller import Estimate
from ...evaluation.hand_mask_metric import overlap_scores
from ...evaluation.uncertainty_metric import frame_doubt

MIN_FRAMES = 10
# A teacher that sees fewer clear hands than this is more likely wrong about them than right, and
# frames without hands would teach the model to find none.
_MIN_HAND_SHARE, _MIN_HAND_AREA, _MAX_DOUBT = 0.15, 0.003, 0.15
# Closer agreement than this is within the teacher's own error, and a smaller gain within noise.
_AGREED, _MIN_GAIN = 0.9, 0.01


def agreement(estimates: Sequence[Estimate], teacher: Sequence[Estimate]) -> float:
    """The mean IoU with the teacher's masks."""
    counts = []
    for estimate, reference in zip(estimates, teacher, strict=True):
        truth = reference.probs.cpu().numpy() > 0.5
        mask = cv2.resize(estimate.probs.cpu().numpy(), truth.shape[::-1]) > 0.5
        counts.append(((mask & truth).sum(), (mask | truth).sum()))
    intersections, unions = np.array(counts).T
    return overlap_scores(intersections, unions)['IoU'] if unions.any() else 1.0


def shows_a_hand(estimate: Estimate) -> bool:
    area = float((estimate.probs > 0.5).float().mean())
    return area > _MIN_HAND_AREA and frame_doubt(estimate.probs, estimate.variance) < _MAX_DOUBT


def reason_not_to_train(teacher: Sequence[Estimate], agreement_before: float) -> str | None:
    if np.mean([*map(shows_a_hand, teacher)]) < _MIN_HAND_SHARE:
        return 'too few of the frames clearly show a hand'
    if agreement_before >= _AGREED:
        return 'it already agrees with its teacher on these frames'
    return None


def reason_to_discard(agreement_before: float, agreement_after: float) -> str | None:
    if agreement_after < agreement_before + _MIN_GAIN:
        return 'training did not bring it closer to its teacher on the held-out frames'
    return None
