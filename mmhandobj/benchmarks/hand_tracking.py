"""`hand-object-fast` against MediaPipe Hands, whose time depends on the hands that it finds."""

import itertools
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..apis import HandObjectInferencer
from ..io.frames import FrameSource
from ..utils.errors import InputError
from . import mediapipe_peer
from .timing import Comparison, median_seconds

_FRAMES = 120


def mediapipe(video: Path, python: Path) -> Iterator[Comparison]:
    """On the video's first frames. `python` has MediaPipe, which runs with its defaults."""
    frames = [frame.image for frame in itertools.islice(FrameSource(video), _FRAMES)]
    ours, pipe = HandObjectInferencer('hand-object-fast', show_progress=False), subprocess.PIPE
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder, 'frames.npy'), frames)
        command = python, mediapipe_peer.__file__, file
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as peer:

            def theirs() -> None:
                assert peer.stdin and peer.stdout
                peer.stdin.write(b'\n')
                if not peer.stdout.readline():
                    raise InputError(f'{python} could not run MediaPipe Hands 0.10.21')

            their_time, *times = median_seconds(
                theirs, lambda: ours(frames), lambda: [*map(ours, frames)], rounds=5
            )
    for how, seconds in zip(('in a list', 'called singly'), times, strict=True):
        work = f'`hand-object-fast`, a frame of the video {how}'
        yield Comparison(work, their_time / len(frames), seconds / len(frames))
