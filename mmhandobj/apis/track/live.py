"""`mmhandobj track` on a camera: it writes the same files, and shows the overlay, until Ctrl-C."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import cv2

from ...io.camera import Camera
from ...io.output_folder import open_run
from ...structures.frame_result import FrameResult
from ...utils.progress import with_progress
from ...visualization.results import draw_result
from ..run_settings import model_settings
from .hand_tracker import HandTracker
from .run import TrackWriter
from .tables import Tracked

_TITLE, _STOP_KEYS = 'mmhandobj', (27, ord('q'))  # 27 is Esc


def _open_window() -> bool:
    # Without a display, Qt would abort the process instead of raising an error.
    if sys.platform == 'linux' and not {'DISPLAY', 'WAYLAND_DISPLAY'} & os.environ.keys():
        return False
    try:
        cv2.namedWindow(_TITLE, cv2.WINDOW_AUTOSIZE | cv2.WINDOW_GUI_NORMAL)
    except cv2.error:  # a headless build
        return False
    return True


@contextmanager
def _showing(camera: Camera, wanted: bool) -> Iterator[Callable[[FrameResult], None]]:
    """Yields a function that shows a result, if there can be a window."""
    opened = wanted and _open_window()

    def show(result: FrameResult) -> None:
        if opened:
            cv2.imshow(_TITLE, draw_result(result))
            if cv2.pollKey() in _STOP_KEYS:
                camera.stop()

    try:
        yield show
    finally:
        if opened:
            cv2.destroyAllWindows()


@contextmanager
def _stopping_at_ctrl_c(camera: Camera) -> Iterator[None]:
    """The first Ctrl-C ends the frames, so that those under way are written. The second aborts."""

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        camera.stop()

    previous = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def track_live(camera: Camera, tracker: HandTracker, out: Path, draw: bool = True) -> Tracked:
    settings = dict(model_settings(tracker.predictor.name), input=camera.name, draw=draw)
    with open_run(out, settings | asdict(tracker.live_settings), resume=False):
        writer = TrackWriter(out, draw)
        with _stopping_at_ctrl_c(camera), _showing(camera, draw) as show:
            for result in with_progress(writer.write(tracker.live_results(camera))):
                show(result)
        return writer.finish(tracker.predictor.name)
