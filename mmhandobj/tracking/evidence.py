"""What a detection says about a hand, as probabilities, and a steady yes or no from many of those.

A model that gives codes but no probabilities counts as sure of each.
"""

from collections.abc import Sequence

from ..structures.detections import Detection, Hand
from ..structures.schema import OBJECT_CONTACTS
from .settings import TrackerSettings


def p_left(hand: Hand) -> float:
    return float(hand.side == 'left') if hand.left_score is None else hand.left_score


def p_wearer(hand: Hand) -> float:
    """A model that does not know owners takes every hand as the wearer's."""
    return float(hand.wearer is not False) if hand.wearer_score is None else hand.wearer_score


def _centred(score: float, threshold: float) -> float:
    """Rescales a score to a probability, such that `threshold` gives a half."""
    margin = (score - threshold) / min(threshold, 1 - threshold)
    return (1 + max(-1, min(1, margin))) / 2


def p_real(hand: Hand | None, score_thr: float) -> float:
    """That there is a hand. No detection gives 0."""
    return 0.0 if hand is None else _centred(hand.score, score_thr)


def p_contact(hand: Hand, held: Detection | None, settings: TrackerSettings) -> float:
    """That the hand touches an object, given the one that it is linked to.

    Nearly all hands in training hold something, so `contact_score` is high for many free hands too.
    The object that the model then names tends to score lower than one that is really held.
    """
    if hand.contact_score is None:
        return float(hand.contact in OBJECT_CONTACTS)
    support = (held.score if held else 0.0) if settings.linked else 1.0
    return _centred(hand.contact_score * support, settings.contact_thr)


class Decision:
    """A yes or no for each step in turn, from a two-state Viterbi decoder with a fixed lag.

    Each change of state costs half of `min_duration`. So a run of steps in the other state counts
    only if its evidence adds up to more than `min_duration`.
    """

    def __init__(self, min_duration: float) -> None:
        self._cost = min_duration / 2
        self._state: bool | None = None
        self._past = 0.0  # how far the steps so far favour yes

    def _clipped(self, lead: float) -> float:
        return max(-self._cost, min(self._cost, lead))

    def next(self, evidence: Sequence[float]) -> bool:
        """Takes (P(yes) - P(no)) times the duration, for this step and for the coming ones."""
        lead = 0.0
        for value in reversed(evidence):
            lead = value + self._clipped(lead)
        state = self._past + lead > 0
        if state != self._state:  # a change is final, so from here on the past is all for it
            self._past = self._cost if state else -self._cost
        self._state, self._past = state, self._clipped(self._past + evidence[0])
        return state
