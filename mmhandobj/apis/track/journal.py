"""The model's raw boxes, saved while a run lasts, so that a resumed run goes on with the same ids.

The tracker's state follows from the boxes alone. Replaying them rebuilds it without the model.
"""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np

from ...structures.detections import Detection, Hand
from ...structures.frame import Frame
from ...structures.frame_result import FrameResult
from ...tracking.steps import MODEL_RATE, Step
from ..predict.resuming import cut_back

_NO_IMAGE = np.zeros((0, 0, 3), np.uint8)


def _as_line(result: FrameResult) -> str:
    frame = result.frame
    hands, objects = (
        [vars(each) | dict(mask=None) for each in found] for found in (result.hands, result.objects)
    )
    line = dict(
        file=frame.file, frame=frame.index, time=str(frame.time), hands=hands, objects=objects
    )
    return json.dumps(line) + '\n'


def _as_result(line: dict) -> FrameResult:
    frame = Frame(line['file'], line['frame'], _NO_IMAGE, Fraction(line['time']), '')
    hands, objects = (
        (Hand(**each) for each in line['hands']),
        (Detection(**each) for each in line['objects']),
    )
    return FrameResult(frame, list(hands), list(objects))


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path

    def rewind(self, finished: dict[str, int]) -> int:
        """Takes each file's last finished frame. Returns where the model starts in the last file.

        That is a second or more before the end, because the tracker needs the masks of that second.
        """
        name, recent = next(reversed(finished), None), deque[int](maxlen=MODEL_RATE)

        def is_finished(line: dict) -> bool:
            done = line['frame'] <= finished.get(line['file'], -1)
            if done and line['file'] == name:
                recent.append(line['frame'])
            return done

        cut_back(self._path, is_finished)
        start = recent[0] if recent else 0
        cut_back(self._path, lambda line: line['file'] != name or line['frame'] < start)
        return start

    def replay(self, name: str) -> Iterator[Step]:
        """That file's saved steps, without images or masks."""
        with self._path.open() as lines:
            yield from (
                Step(_as_result(line)) for line in map(json.loads, lines) if line['file'] == name
            )

    def recording(self, steps: Iterable[Step]) -> Iterator[Step]:
        with self._path.open('a', buffering=1) as lines:
            for step in steps:
                lines.write(_as_line(step.result))
                yield step
