"""Deciding whether adaptation can help, and whether it did."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

MIN_FRAMES = 10
# As a share of the frame.
MIN_HAND_AREA = 0.003
# A teacher that sees fewer clear hands than this is more likely wrong about them than right, and
# frames without hands would teach the model to find none.
_MIN_HAND_SHARE = 0.15
# Closer agreement than this is within the teacher's own error, and a smaller gain within noise.
_AGREED, _MIN_GAIN = 0.9, 0.01
# A teacher that fits the held-out labels worse than this has not learnt what they mean.
_MIN_FIT = 0.3


class Comparison(NamedTuple):
    """A model's predictions against a teacher's or against labels, with a value for each frame.

    Attributes:
        ious: How well the two overlap. NaN where the reference has no hand.
        false_areas: The share of the frame that the model marks. NaN where the reference has one.
    """

    ious: np.ndarray
    false_areas: np.ndarray

    @property
    def agreement(self) -> float:
        return 1.0 if np.isnan(self.ious).all() else float(np.nanmean(self.ious))

    @property
    def false_area(self) -> float:
        return 0.0 if np.isnan(self.false_areas).all() else float(np.nanmean(self.false_areas))


def _gains(before: Comparison, after: Comparison) -> np.ndarray:
    return (after.ious - before.ious)[~np.isnan(before.ious)]


def _standard_error(values: np.ndarray) -> float:
    return values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else 0.0


def reason_not_to_train(shows_a_hand: Sequence[bool], agreement_before: float) -> str | None:
    """`shows_a_hand` says, for each held-out frame, whether the teacher is sure of one."""
    if np.mean(shows_a_hand) < _MIN_HAND_SHARE:
        return 'too few of the frames clearly show a hand'
    if agreement_before >= _AGREED:
        return 'it already agrees with its teacher on these frames'
    return None


def reason_to_discard(before: Comparison, after: Comparison) -> str | None:
    """Judges training by the held-out frames: the mean must rise, and not by one frame alone."""
    if after.false_area > before.false_area + MIN_HAND_AREA:
        return 'training made it see hands in held-out frames where its teacher sees none'
    gains = _gains(before, after)
    # Frames are counted, because a few that change greatly would swamp a standard error.
    better, worse = (gains > _MIN_GAIN).sum(), (gains < -_MIN_GAIN).sum()
    if better <= max(1, worse) or gains.mean() < _MIN_GAIN:
        return 'training did not bring it clearly closer to its teacher on the held-out frames'
    return None


def reason_to_distrust_teacher(model: Comparison, teacher: Comparison) -> str | None:
    """Judges a fine-tuned teacher by held-out labels: too few to show a gain, they do show harm."""
    if teacher.agreement < _MIN_FIT:
        return 'its fine-tuned teacher fits the held-out labels badly, so check the labels'
    gains = _gains(model, teacher)
    if len(gains) and gains.mean() < -max(_MIN_GAIN, _standard_error(gains)):
        return 'it fits the held-out labels better than its fine-tuned teacher does'
    return None
