"""Deciding whether each followed hand is absent, free or in contact, from evidence over time."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..structures.detections import Detection, Hand
from ..structures.schema import OBJECT_CONTACTS, SIDES
from ..structures.tracked_result import FOLLOWED_TRACKS, HandState, TrackedResult
from .evidence import Decision, p_contact, p_real
from .held_objects import HeldObjects
from .settings import TrackerSettings
from .steps import Step, looking_ahead


class _FollowedHand:
    """One side's state. Whether the hand is in view and whether it touches are decided apart."""

    def __init__(self, side: str, settings: TrackerSettings) -> None:
        self._side, self._settings = side, settings
        self._visible = Decision(settings.min_duration)
        self._touching = Decision(settings.min_duration)
        self._last: Hand | None = None

    def update(self, window: Sequence[Step]) -> Hand | None:
        """The hand at the window's first step, with its decided contact. None if it is absent."""
        found = [step.followed.get(self._side) for step in window]
        presence, contact = [], []
        for step, hand in zip(window, found, strict=True):
            real = p_real(hand, self._settings.score_thr)
            presence.append((2 * real - 1) * step.duration)
            touches = p_contact(hand, step.object_of(hand), self._settings) if hand else 0.5
            contact.append((2 * touches - 1) * real * step.duration)
        self._last = found[0] or self._last or next(filter(None, found), None)
        if not self._visible.next(presence) or self._last is None:
            self._touching, self._last = Decision(self._settings.min_duration), None
            return None
        touching = self._touching.next(contact)
        hand = replace(self._last, track=FOLLOWED_TRACKS[self._side], object_index=None)
        if touching != (hand.contact in OBJECT_CONTACTS):
            hand.contact = 'object' if touching else 'none'
        # The nearest detection stands in for a missed one.
        return hand if found[0] else replace(hand, score=0.0)


def _position(objects: list[Detection], held: Detection | None) -> int | None:
    """Lists the object once, though two hands may hold it, and returns where it is."""
    if held is None:
        return None
    for position, other in enumerate(objects):
        if other.bbox == held.bbox or (held.track and other.track == held.track):
            return position if held.track in (None, other.track) else None
    objects.append(held)
    return len(objects) - 1


def decide_states(
    steps: Iterable[Step], settings: TrackerSettings
) -> Iterator[tuple[Step, TrackedResult]]:
    """Yields each step with its tracked result."""
    new_ids = itertools.count(max(FOLLOWED_TRACKS.values()) + 1)
    other_ids: dict[int | None, int] = defaultdict(new_ids.__next__)
    followed, held = {side: _FollowedHand(side, settings) for side in SIDES}, HeldObjects(new_ids)
    for window in looking_ahead(steps, settings.look_ahead / 2):
        step = window[0]
        hands = {side: hand for side in SIDES if (hand := followed[side].update(window))}
        touching = [side for side, hand in hands.items() if hand.contact in OBJECT_CONTACTS]
        ids = held.update(window, touching)
        result = TrackedResult(step.result.frame, [*hands.values()])
        result.states = dict.fromkeys(SIDES, HandState())
        for side, hand in hands.items():
            result.states[side] = HandState(
                'contact' if side in touching else 'free', ids.get(side)
            )
            hand.object_index = _position(result.objects, held.detection(side, step.time))
        for hand in step.others:
            position = _position(result.objects, step.object_of(hand))
            result.hands.append(replace(hand, track=other_ids[hand.track], object_index=position))
        yield step, result
