"""Deciding without labels whether adaptation can help, and whether it did."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ...engine.labeller import Estimate
from ...evaluation.uncertainty_metric import frame_doubt

MIN_FRAMES = 10
# A teacher that sees fewer clear hands than this is more likely wrong about them than right, and
# frames without hands would teach the model to find none.
_MIN_HAND_SHARE, _MIN_HAND_AREA, _MAX_DOUBT = 0.15, 0.003, 0.15
# Closer agreement than this is within the teacher's own error, and a smaller gain within noise.
_AGREED, _MIN_GAIN = 0.9, 0.01


class Comparison(NamedTuple):
    """A model's masks against its teacher's, with a value for each frame.

    Attributes:
        ious: The IoU of the two masks. NaN where the teacher sees no hand.
        false_areas: The share of the frame that the model marks. NaN where the teacher sees a hand.
    """

    ious: np.ndarray
    false_areas: np.ndarray

    @property
    def agreement(self) -> float:
        return 1.0 if np.isnan(self.ious).all() else float(np.nanmean(self.ious))

    @property
    def false_area(self) -> float:
        return 0.0 if np.isnan(self.false_areas).all() else float(np.nanmean(self.false_areas))


def compare(estimates: Sequence[Estimate], teacher: Sequence[Estimate]) -> Comparison:
    rows = []
    for estimate, reference in zip(estimates, teacher, strict=True):
        truth = reference.probs.cpu().numpy() > 0.5
        mask = cv2.resize(estimate.probs.cpu().numpy(), truth.shape[::-1]) > 0.5
        if truth.mean() > _MIN_HAND_AREA:
            rows.append(((mask & truth).sum() / (mask | truth).sum(), np.nan))
        else:
            rows.append((np.nan, (mask & ~truth).mean()))
    return Comparison(*np.array(rows).T)


def shows_a_hand(estimate: Estimate) -> bool:
    area = float((estimate.probs > 0.5).float().mean())
    return area > _MIN_HAND_AREA and frame_doubt(estimate.probs, estimate.variance) < _MAX_DOUBT


def reason_not_to_train(teacher: Sequence[Estimate], agreement_before: float) -> str | None:
    if np.mean([*map(shows_a_hand, teacher)]) < _MIN_HAND_SHARE:
        return 'too few of the frames clearly show a hand'
    if agreement_before >= _AGREED:
        return 'it already agrees with its teacher on these frames'
    return None


def reason_to_discard(before: Comparison, after: Comparison) -> str | None:
    """Judges training by the held-out frames. With few of them, the gain has to be larger."""
    if after.false_area > before.false_area + _MIN_HAND_AREA:
        return 'training made it see hands in held-out frames where its teacher sees none'
    gains = (after.ious - before.ious)[~np.isnan(before.ious)]
    if len(gains) < 2 or gains.mean() < max(_MIN_GAIN, gains.std(ddof=1) / np.sqrt(len(gains))):
        return 'training did not bring it clearly closer to its teacher on the held-out frames'
    return None
