"""The tracker's stages, in a row."""

import itertools
from collections.abc import Iterable, Iterator

from ..structures.tracked_result import TrackedResult
from .identity import identify_hands
from .interpolation import interpolate
from .linking import link_hands
from .settings import TrackerSettings
from .states import decide_states
from .steps import Step, with_durations


def track_steps(steps: Iterable[Step], settings: TrackerSettings) -> Iterator[TrackedResult]:
    """Maps one video's steps to a result for each of its frames, the skipped ones too."""
    identified = identify_hands(link_hands(with_durations(steps)), settings)
    decided = decide_states(identified, settings)
    for current, following in itertools.pairwise(itertools.chain(decided, [None])):
        assert current is not None
        (step, result), (_, after) = current, following or current
        yield result
        while step.skipped:  # emptied, because earlier stages still hold the step
            yield interpolate(step.skipped.pop(0), result, after)
