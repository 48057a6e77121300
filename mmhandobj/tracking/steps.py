"""The frames that the model sees, and windows over them in time."""

import itertools
import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..structures.detections import Detection, Hand
from ..structures.frame import Frame
from ..structures.frame_result import FrameResult

# The model sees this many frames a second at most, whatever the video's rate.
MODEL_RATE = 15
# Of a step. Containers round timestamps, often to a millisecond.
_ROUNDING = 0.1


@dataclass
class Step:
    """A frame that the model saw. The tracker's stages fill in the last three fields in turn.

    Attributes:
        result: What the model found.
        skipped: The frames after it that the model did not see.
        duration: The seconds that its evidence counts for.
        tracks: Its hands, by the ids that link them over frames.
        followed: The followed left and right hand, where they were found.
        others: Its other hands.
    """

    result: FrameResult
    skipped: list[Frame] = field(default_factory=list)
    duration: float = 1 / MODEL_RATE
    tracks: dict[int, Hand] = field(default_factory=dict)
    followed: dict[str, Hand] = field(default_factory=dict)
    others: list[Hand] = field(default_factory=list)

    @property
    def time(self) -> float:
        return float(self.result.frame.time or 0)

    def object_of(self, hand: Hand | None) -> Detection | None:
        if hand is None or hand.object_index is None:
            return None
        return self.result.objects[hand.object_index]


def group_frames(frames: Iterable[Frame]) -> Iterator[list[Frame]]:
    """Groups a video's frames into steps. The model is to see the first frame of each group."""

    def step_number(frame: Frame) -> int:
        return math.floor((frame.time or 0) * MODEL_RATE + _ROUNDING)

    return (list(group) for _, group in itertools.groupby(frames, step_number))


def with_durations(steps: Iterable[Step]) -> Iterator[Step]:
    """A step counts for the time since the last one, but not for a pause or a lost part."""
    last_time, last_gap = None, math.inf
    for step in steps:
        if last_time is not None:
            gap = step.time - last_time
            step.duration, last_gap = min(gap, 2 * last_gap), gap
        last_time = step.time
        yield step


def looking_ahead(steps: Iterable[Step], seconds: float) -> Iterator[list[Step]]:
    """For each step, yields a list of it and of those up to `seconds` after it."""
    window: deque[Step] = deque()
    for step in steps:
        while window and step.time - window[0].time > seconds:
            yield list(window)
            window.popleft()
        window.append(step)
    while window:
        yield list(window)
        window.popleft()
