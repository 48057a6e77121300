"""A frame's result after tracking."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .frame_result import FrameResult

State = Literal['absent', 'free', 'contact']
# The track ids of the two hands that the timeline follows. All other ids are higher.
FOLLOWED_TRACKS = dict(left=1, right=2)


class HandState(NamedTuple):
    """What one followed hand is doing, and the track id of the object that it holds, if known."""

    state: State = 'absent'
    held: int | None = None


@dataclass
class TrackedResult(FrameResult):
    """Its hands and held objects have track ids, and sides, owners and contacts that are steady.

    Attributes:
        states: The state of the `left` and of the `right` followed hand.
        interpolated: The model did not see this frame, so its boxes come from those around it.
    """

    states: dict[str, HandState] = field(default_factory=dict)
    interpolated: bool = False
