"""Tracking from Python."""

import itertools
import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from ...engine.predictor import Predictor
from ...io.camera import Camera
from ...io.frames import FrameSource, InputFile, checked_fps, checked_orientation, raise_unreadable
from ...io.pixels import as_bgr
from ...structures.frame import Frame
from ...structures.tracked_result import TrackedResult
from ...tracking.settings import TrackerSettings
from ...tracking.steps import Step, group_frames
from ...tracking.tracker import track_steps
from ...utils.errors import InputError
from ..predict.records import detection_record

DEFAULT_MODEL = 'hand-object-fast'
_NEEDS_FPS = 'give the frame rate with --fps, or `fps` in Python'
# Whoever watches a live picture waits for as long as the tracker looks ahead.
_LIVE_LOOK_AHEAD = 0.6


def videos_of(source: FrameSource) -> list[InputFile]:
    """The inputs that have several frames. Photos among them are noted as errors."""
    videos = [file for file in source.files if not file.is_still]
    if photos := [file.name for file in source.files if file.is_still]:
        names = ', '.join(photos[:5]) + f' and {len(photos) - 5} more' * (len(photos) > 5)
        source.errors.append(f'{names}: images have no times; if they are frames, {_NEEDS_FPS}')
        if not videos:
            raise InputError(source.errors[-1])
    return videos


def timed_frames(source: FrameSource, file: InputFile, start: int = 0) -> Iterator[Frame]:
    """A file's frames, from the number `start` on. A file without times is noted as an error."""
    for frame in source.frames_of(file, start):
        if frame.time is None:
            source.errors.append(f'{file.name}: it stores no times; {_NEEDS_FPS}')
            return
        yield frame


class HandTracker:
    """Says for each frame whether each hand is absent, free or in contact, and with what.

    Args:
        model: A zoo name or a checkpoint, of a detector that knows sides and contact.
        hands: Follow the camera `wearer`'s hands, or those of `any` one person at work.
        score_thr: A hand that scores more than this is more likely there than not.
        contact_thr: The evidence that a contact needs. Lower it to find more contacts.
        min_duration: A change of state must last this many seconds to count. 0 keeps every one.
        device: By default, a GPU if there is one.
    """

    def __init__(
        self,
        model: str | Path = DEFAULT_MODEL,
        hands: str = TrackerSettings.hands,
        score_thr: float = TrackerSettings.score_thr,
        contact_thr: float = TrackerSettings.contact_thr,
        min_duration: float = TrackerSettings.min_duration,
        device: str | None = None,
    ) -> None:
        self.predictor = Predictor(model, device)
        learned = self.predictor.learned
        self.settings = TrackerSettings(
            hands, score_thr, contact_thr, min_duration, linked='links' in learned
        )
        self.live_settings = replace(self.settings, look_ahead=_LIVE_LOOK_AHEAD)
        if not learned >= {'sides', 'contacts'}:
            raise InputError(
                f'{model}: tracking needs a detector that has learnt the sides and the contact '
                f'states of hands, such as {DEFAULT_MODEL}'
            )

    def steps(self, frames: Iterable[Frame], batch_size: int = 16) -> Iterator[Step]:
        """Runs the model on those of one video's frames that the tracker needs."""
        skipped: deque[list[Frame]] = deque()

        def seen_by_the_model() -> Iterator[Frame]:
            for first, *rest in group_frames(frames):
                skipped.append(rest)
                yield first

        results = self.predictor.stream(
            seen_by_the_model(), self.settings.weakest_score, batch_size
        )
        return (Step(result, skipped.popleft()) for result in results)

    def live_results(self, camera: Camera) -> Iterator[TrackedResult]:
        try:
            yield from track_steps(self.steps(camera, batch_size=1), self.live_settings)
        finally:
            camera.stop()

    def stream(
        self,
        inputs: Any,
        stride: int = 1,
        fps: float | str | Fraction | None = None,
        rotate: int = 0,
        mirror: bool = False,
    ) -> Iterator[dict]:
        """Yields each frame's line of `predictions.jsonl`, in flat memory.

        A line's `left` and `right` are the states, and `left_object` and `right_object` the ids.

        Args:
            inputs: A video, a folder, a glob or a list of those; a camera's index; or an iterable
                of one video's frames as uint8 BGR arrays.
            stride: Take every `stride`th frame of files or arrays.
            fps: The frame rate of arrays, and of files that store none.
            rotate: Turn each frame clockwise by this many degrees.
            mirror: Then flip it from left to right.
        """
        orientation = checked_orientation(rotate, mirror)
        if not isinstance(stride, int) or stride < 1:
            raise InputError(f'stride is a whole number of 1 or more, not {stride!r}')
        single = isinstance(inputs, str | os.PathLike) or not isinstance(inputs, Iterable)
        items = iter([inputs] if single else inputs)
        first = list(itertools.islice(items, 1))
        if isinstance(inputs, int):
            camera = Camera(inputs, orientation)
            yield from map(detection_record, self.live_results(camera))
            raise_unreadable(camera.errors)
        elif first and isinstance(first[0], str | os.PathLike):
            source = FrameSource([*first, *items], stride, None, rotate, mirror, fps)
            for file in videos_of(source):
                yield from self._lines(timed_frames(source, file))
            source.raise_errors()
        else:
            images = map(orientation.apply, map(as_bgr, itertools.chain(first, items)))
            yield from self._lines(_array_frames(images, stride, fps))

    def _lines(self, frames: Iterable[Frame]) -> Iterator[dict]:
        return map(detection_record, track_steps(self.steps(frames), self.settings))


def _array_frames(images: Iterable, stride: int, fps: Any) -> Iterator[Frame]:
    rate = checked_fps(fps)
    for number, image in itertools.islice(enumerate(images), 0, None, stride):
        if rate is None:
            raise InputError('arrays have no times; give their frame rate as `fps`')
        yield Frame('', number, image, number / rate, str(number))
