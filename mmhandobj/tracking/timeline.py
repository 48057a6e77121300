"""A video's timeline, as runs of one state: its contact events, and its totals."""

import statistics
from dataclasses import dataclass, field

from ..structures.schema import SIDES
from ..structures.tracked_result import HandState, State


@dataclass
class Run:
    """Frames in a row in which one hand has one state.

    Attributes:
        start: The time of its first frame, in seconds.
        end: The time of the first frame after it.
        held_s: For each object's track id, the seconds for which the hand held it.
    """

    side: str
    state: State
    start: float
    end: float
    held_s: dict[int, float] = field(default_factory=dict)

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def held(self) -> int | None:
        """The object that was held longest."""
        return max(self.held_s, key=self.held_s.__getitem__, default=None)


class Timeline:
    """Collects one video's frames, in order. Call `close` after the last."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.runs: dict[str, list[Run]] = {side: [] for side in SIDES}
        self._both_contact_s = self._last_duration = 0.0
        self._last: tuple[float, dict[str, HandState]] | None = None

    def add(self, time: float, states: dict[str, HandState]) -> None:
        """A frame lasts until the next one, so this counts the frame before."""
        if self._last is not None:
            self._count(*self._last, end=time)
        self._last = time, states

    def close(self) -> None:
        """The last frame lasts as long as the one before it."""
        if self._last is not None:
            self._count(*self._last, end=round(self._last[0] + self._last_duration, 5))
        self._last = None

    def _count(self, start: float, states: dict[str, HandState], end: float) -> None:
        self._last_duration = duration = end - start
        self._both_contact_s += duration * all(each.state == 'contact' for each in states.values())
        for side, (state, held) in states.items():
            runs = self.runs[side]
            if not runs or runs[-1].state != state:
                runs.append(Run(side, state, start, end))
            runs[-1].end = end
            if held is not None:
                runs[-1].held_s[held] = runs[-1].held_s.get(held, 0) + duration

    @property
    def end(self) -> float:
        return self.runs[SIDES[0]][-1].end

    def contacts(self, *sides: str) -> list[Run]:
        """The contact events of those hands, or of both, in order of time."""
        runs = (run for side in sides or SIDES for run in self.runs[side])
        return sorted((run for run in runs if run.state == 'contact'), key=lambda run: run.start)

    def totals(self, side: str) -> dict[str, float | None]:
        """The columns of `summary.csv` after `file` and `hand`."""
        runs, durations = self.runs[side], [run.duration for run in self.contacts(side)]
        return dict(
            total_s=sum(run.duration for run in runs),
            visible_s=sum((run.duration for run in runs if run.state != 'absent'), 0.0),
            contact_s=sum(durations, 0.0),
            both_contact_s=self._both_contact_s,
            contacts=len(durations),
            median_contact_s=statistics.median(durations) if durations else None,
        )
