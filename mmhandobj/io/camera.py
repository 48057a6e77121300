"""A live camera's frames."""

import threading
import time
from collections.abc import Iterator
from fractions import Fraction

import cv2

from ..structures.frame import Frame
from ..utils.errors import InputError
from .orientation import Orientation


class Camera:
    """Yields the newest frame each time, so a slow reader loses frames and does not fall behind.

    A frame's number counts the lost frames too. Its time is when it arrived, from the first frame.

    Attributes:
        errors: Says so if the camera stopped before `stop` was called.
    """

    def __init__(self, index: int, orientation: Orientation) -> None:
        self.name, self.errors = f'camera_{index}', list[str]()
        self._orientation, self._stopped = orientation, False
        self._capture = cv2.VideoCapture(index)
        if not self._capture.isOpened():
            raise InputError(f'{index}: no such file, and no camera with that index can be opened')
        self._changed = threading.Condition()
        self._newest: Frame | None = None

    def stop(self) -> None:
        """Ends the frames. A signal handler may call it."""
        self._stopped = True

    def _capture_frames(self) -> None:
        number, start = 0, None
        try:
            while not self._stopped:
                worked, image = self._capture.read()
                if not worked:
                    self.errors.append(f'{self.name}: it stopped after {number} frames')
                    break
                now = time.perf_counter_ns()
                start = start or now
                seconds, stem = Fraction(now - start, 10**9), f'{self.name}/{number:06d}'
                with self._changed:
                    if not self._newest or self._newest.index:  # times start at the first frame
                        self._newest = Frame(self.name, number, image, seconds, stem)
                    self._changed.notify()
                number += 1
        finally:
            self._capture.release()
            with self._changed:
                self._stopped = True
                self._changed.notify()

    def __iter__(self) -> Iterator[Frame]:
        thread = threading.Thread(target=self._capture_frames, daemon=True)
        thread.start()
        try:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._newest or self._stopped)
                    frame, self._newest = self._newest, None
                if frame is None:
                    return
                frame.image = self._orientation.apply(frame.image)
                yield frame
        finally:
            self.stop()
            thread.join(timeout=1)
