"""Linking each step's hands to those of the steps before, by Hungarian matching.

mmdet's trackers count in frames and predict motion with a Kalman filter. A head camera moves too
abruptly for that, and two hands that overlap are told apart by their sides, which those ignore.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..structures.detections import Hand
from .boxes import iou
from .evidence import p_left, p_wearer
from .steps import Step

# A hand that is missed for longer than this starts a new track.
_PATIENCE = 0.5
_MIN_LIKENESS = 0.1


def _likeness(a: Hand, b: Hand) -> float:
    """The boxes' IoU, up to halved for each of side and owner on which the model disagrees."""
    sides, owners = abs(p_left(a) - p_left(b)), abs(p_wearer(a) - p_wearer(b))
    return iou(a.bbox, b.bbox) * (1 - sides / 2) * (1 - owners / 2)


def link_hands(steps: Iterable[Step]) -> Iterator[Step]:
    """Fills in each step's `tracks`."""
    latest: dict[int, tuple[float, Hand]] = {}
    started = 0
    for step in steps:
        oldest = step.time - step.duration - _PATIENCE
        latest = {track: seen for track, seen in latest.items() if seen[0] >= oldest}
        tracks, hands = list(latest), step.result.hands
        likeness = np.zeros((len(hands), len(tracks)))
        for row, column in np.ndindex(likeness.shape):
            likeness[row, column] = _likeness(hands[row], latest[tracks[column]][1])
        likeness *= likeness >= _MIN_LIKENESS
        # Weighted by score, so that a weak duplicate does not take over a hand's track.
        weights = np.outer([h.score for h in hands], [hand.score for _, hand in latest.values()])
        pairs = zip(*linear_sum_assignment(likeness * weights, maximize=True), strict=True)
        matched = {row: tracks[column] for row, column in pairs if likeness[row, column]}
        for row, hand in enumerate(hands):
            if row not in matched:
                matched[row] = started = started + 1
            step.tracks[matched[row]], latest[matched[row]] = hand, (step.time, hand)
        yield step
