"""Deciding over a stretch of time which tracks are the followed left and right hand."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..structures.detections import Hand
from ..structures.schema import SIDES
from .boxes import containment
from .evidence import p_left, p_real, p_wearer
from .settings import TrackerSettings
from .steps import Step, looking_ahead

# Where its likelier side is taken, a hand takes the other one if that is at least this probable.
_MIN_SIDE_PROBABILITY = 0.25
# A track keeps its place until another is this many times as strong.
_LOYALTY = 1.5


class _Belief(NamedTuple):
    """A track's mean probabilities over a window of steps. `real` counts a miss as 0."""

    real: float
    left: float
    wearer: float


def _belief(track: int, window: Sequence[Step], score_thr: float) -> _Belief:
    seen = [(step.duration, step.tracks[track]) for step in window if track in step.tracks]
    weights = [duration * max(p_real(hand, score_thr), 1e-3) for duration, hand in seen]
    left, wearer = np.average([(p_left(h), p_wearer(h)) for _, h in seen], 0, weights)
    return _Belief(sum(weights) / sum(step.duration for step in window), left, wearer)


def _choose(beliefs: dict[int, _Belief], incumbents: dict[str, int]) -> dict[str, int]:
    """The track for each side, such that no track has both."""
    tracks, gains = list(beliefs), np.zeros((len(SIDES), len(beliefs)))
    for column, (track, belief) in enumerate(beliefs.items()):
        for row, probability in enumerate((belief.left, 1 - belief.left)):
            loyalty = _LOYALTY if incumbents.get(SIDES[row]) == track else 1
            gains[row, column] = loyalty * belief.real * max(0, probability - _MIN_SIDE_PROBABILITY)
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    return {SIDES[row]: tracks[column] for row, column in pairs if gains[row, column]}


def _with_identity(hand: Hand, side: str, wearer: bool, track: int) -> Hand:
    return replace(hand, side=side, wearer=None if hand.wearer is None else wearer, track=track)


def identify_hands(steps: Iterable[Step], settings: TrackerSettings) -> Iterator[Step]:
    """Fills in each step's `followed` and `others`, whose `track` is the linker's id."""
    reach, anyone = settings.look_ahead / 2, settings.hands == 'any'
    past: deque[Step] = deque()
    chosen: dict[str, int] = {}
    for coming in looking_ahead(steps, reach):
        step = coming[0]
        while past and step.time - past[0].time > reach:
            past.popleft()
        # A track that is missed for a moment keeps its side from another hand.
        missed = [t for t in chosen.values() if any(t in each.tracks for each in coming)]
        window = [*past, *coming]
        beliefs = {t: _belief(t, window, settings.score_thr) for t in (*step.tracks, *missed)}
        chosen = _choose({t: b for t, b in beliefs.items() if anyone or b.wearer > 0.5}, chosen)
        for side, track in chosen.items():
            if track in step.tracks:
                wearer = bool(beliefs[track].wearer > 0.5)
                step.followed[side] = _with_identity(step.tracks[track], side, wearer, track)
        for track, hand in step.tracks.items():
            # This holds for a followed hand itself too.
            duplicate = any(containment(hand.bbox, f.bbox) > 0.75 for f in step.followed.values())
            if not duplicate and beliefs[track].real > 0.25 and hand.score >= settings.score_thr:
                side = 'left' if beliefs[track].left > 0.5 else 'right'
                step.others.append(_with_identity(hand, side, False, track))
        past.append(step)
        yield step
