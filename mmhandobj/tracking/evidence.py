"""What a detection says about a hand, as probabilities, and a steady yes or no from many of those.

A model that gives codes but no probabilities counts as sure of each.
"""

from collections.abc import Sequence

from ..structures.detections import Hand
from ..structures.schema import OBJECT_CONTACTS


def p_left(hand: Hand) -> float:
    return float(hand.side == 'left') if hand.left_score is None else hand.left_score


def p_wearer(hand: Hand) -> float:
    """A model that does not know owners takes every hand as the wearer's."""
    return float(hand.wearer is not False) if hand.wearer_score is None else hand.wearer_score


def p_contact(hand: Hand) -> float:
    touching = hand.contact in OBJECT_CONTACTS
    return float(touching) if hand.contact_score is None else hand.contact_score


def p_real(hand: Hand | None, score_thr: float) -> float:
    """Rescales a detection's score, so that `score_thr` gives a half. No detection gives 0."""
    if hand is None:
        return 0.0
    margin = (hand.score - score_thr) / min(score_thr, 1 - score_thr)
    return (1 + max(-1, min(1, margin))) / 2


def decide(previous: bool | None, evidence: Sequence[float], min_duration: float) -> bool:
    """The first state of the best yes-or-no sequence, as a two-state Viterbi decoder finds it.

    Args:
        previous: The state so far. None at the start.
        evidence: For this step and the coming ones, (P(yes) - P(no)) times its duration.
        min_duration: Each change of state costs half of this. So a run of steps in the other
            state counts only if its evidence adds up to more than this.
    """
    cost, lead = min_duration / 2, 0.0
    for value in reversed(evidence):
        lead = value + max(-cost, min(cost, lead))
    return lead + (0 if previous is None else cost if previous else -cost) > 0
