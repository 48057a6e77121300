"""Saving overlays: an MP4 for each video, and a JPEG for each picture that has no time."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..io.images import write_image
from ..io.videos import whole_frames
from ..structures.frame import Frame

_TICK = Fraction(1, 1000)
_BT601 = 6  # FFmpeg's code for the YUV that OpenCV makes; players would take HD for BT.709


def _first_piece(stem: Path) -> Path:
    return Path(f'{stem}.mp4')


def _later_piece(stem: Path, first_frame: int) -> Path:
    """A resumed run goes on in a file of its own."""
    return Path(f'{stem}.from_{first_frame:06d}.mp4')


class DrawnFrames:
    """Says, for each of a video's frames in turn, whether an earlier run's overlay has it."""

    def __init__(self, folder: Path, stem: str) -> None:
        self._stem = folder / stem
        self._left = whole_frames(str(_first_piece(self._stem)))

    def has_next(self, number: int) -> bool:
        if (self._stem / f'{number:06d}.jpg').exists():
            return True
        if (piece := _later_piece(self._stem, number)).exists():
            self._left = whole_frames(str(piece))
        self._left -= 1
        return self._left >= 0


class OverlayWriter:
    """Writes the overlays of frames that come in order. Videos keep the input's timing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._video: Any = None
        self._stem: Path | None = None

    def _open(self, stem: Path, first_frame: int, shape: tuple[int, ...]) -> None:
        import av

        path = _first_piece(stem)
        if whole_frames(str(path)):
            path = _later_piece(stem, first_frame)
        path.parent.mkdir(parents=True, exist_ok=True)
        # Fragmented, so that it plays up to where a killed run left it.
        fragments = dict(movflags='empty_moov+delay_moov', frag_duration='2000000')
        self._video = av.open(str(path), 'w', options=dict(fragments, flush_packets='1'))
        self._stem, self._tick = stem, -1
        # Any slower preset takes as long as the default model does.
        stream = self._video.add_stream('libx264', options=dict(preset='ultrafast', crf='25'))
        codec = stream.codec_context
        codec.height, codec.width = (
            side + side % 2 for side in shape[:2]
        )  # players need even sides
        codec.time_base, codec.colorspace = _TICK, _BT601

    def add(self, frame: Frame, picture: np.ndarray) -> None:
        if frame.time is None:
            self.close()
            write_image(self.folder / f'{frame.stem}.jpg', picture)
            return
        import av  # slow to import, and only videos need it

        if (stem := self.folder / Path(frame.stem).parent) != self._stem:
            self.close()
            self._open(stem, frame.index, picture.shape)
        stream = self._video.streams.video[0]
        size = stream.codec_context.width, stream.codec_context.height
        if picture.shape[1::-1] != size:
            picture = cv2.resize(picture, size)
        planes: Any = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
        encoded = av.VideoFrame.from_ndarray(planes, format='yuv420p')
        self._tick = max(self._tick + 1, round(frame.time / _TICK))
        encoded.pts, encoded.time_base = self._tick, _TICK
        self._video.mux(stream.encode(encoded))

    def close(self) -> None:
        if self._video is not None:
            video, self._video, self._stem = self._video, None, None
            with video:
                video.mux(video.streams.video[0].encode())
