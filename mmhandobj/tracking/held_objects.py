"""Ids for held objects. An object keeps its id while it is held, also from one hand to the other.

A hand hides what it holds, so an object's box comes and goes, and changes its shape. An id
therefore belongs to a hand's grip, and changes only if the boxes say so for a while.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..structures.detections import Detection
from .boxes import containment, iou
from .steps import Step

# For this many seconds, an object's last box says where the object is.
_MEMORY = 1.0
# For this many seconds, the last detection of a held object stands in for a missed one.
_STAND_IN = 0.1


@dataclass
class _Grip:
    """An object's id, since when a hand has held it, and when and as what it was last seen."""

    track: int
    since: float
    seen: float
    last: Detection

    def fits(self, found: Detection, time: float) -> bool:
        return time - self.seen > _MEMORY or containment(self.last.bbox, found.bbox) > 0.25


def _is_same(a: Detection, b: Detection) -> bool:
    return iou(a.bbox, b.bbox) > 0.25


class HeldObjects:
    """Follows what the left and the right hand hold. `new_ids` supplies unused track ids."""

    def __init__(self, new_ids: Iterator[int]) -> None:
        self._new_ids = new_ids
        self._grips: dict[str, _Grip] = {}
        self._released: list[_Grip] = []

    def update(self, window: Sequence[Step], touching: Sequence[str]) -> dict[str, int]:
        """Takes the step, with the coming ones, and the sides in contact. Returns their ids."""
        time = window[0].time
        self._released += [self._grips.pop(side) for side in [*self._grips] if side not in touching]
        self._released = [grip for grip in self._released if time - grip.seen <= _MEMORY]
        found = {side: [s.object_of(s.followed.get(side)) for s in window] for side in touching}
        for side in touching:
            self._follow(side, found[side], time)
        if len(self._grips) == 2:
            self._compare_hands(*found.values())
        return {side: grip.track for side, grip in self._grips.items()}

    def detection(self, side: str, time: float) -> Detection | None:
        """The object in that hand, with its id. One that stands in for a missed one scores 0."""
        grip = self._grips.get(side)
        if grip is None or time - grip.seen > _STAND_IN:
            return None
        return replace(grip.last, track=grip.track, score=grip.last.score * (grip.seen == time))

    def _follow(self, side: str, found: list[Detection | None], time: float) -> None:
        coming, grip = [each for each in found if each is not None], self._grips.get(side)
        if not coming:
            return
        lasting = len(coming) > len(found) / 2
        if grip is None or (lasting and not any(grip.fits(each, time) for each in coming)):
            known = [*self._grips.values(), *self._released]
            same = next((each for each in known if _is_same(each.last, coming[0])), None)
            track = same.track if same else next(self._new_ids)
            # An object that is still to be seen is not shown yet.
            grip = self._grips[side] = _Grip(track, time, time - 2 * _STAND_IN, coming[0])
        if found[0] is not None and grip.fits(found[0], time):
            grip.seen, grip.last = time, found[0]

    def _compare_hands(self, one: list[Detection | None], other: list[Detection | None]) -> None:
        """Gives both hands one id while they hold one object, and two ids while they hold two."""
        same = [_is_same(a, b) for a, b in zip(one, other, strict=True) if a and b]
        if len(same) <= len(one) / 2:
            return
        earlier, later = sorted(self._grips.values(), key=lambda grip: grip.since)
        now_same = _is_same(earlier.last, later.last)
        if sum(same) > len(same) / 2 and now_same:
            later.track = earlier.track
        elif sum(same) < len(same) / 2 and later.track == earlier.track and not now_same:
            later.track = next(self._new_ids)
