from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from ..io.images import write_image
from ..io.videos import whole_frames
from ..structures.frame import Frame

_TICK = Fraction(1, 1000)


def _piece(stem: Path, first_frame: int) -> Path:
    """A resumed run goes on in a file of its own."""
    return Path(f'{stem}.from_{first_frame:06d}.mp4' if first_frame else f'{stem}.mp4')


def first_undrawn_frame(stem: Path, stride: int) -> int:
    """Of the video whose overlay, in one piece or several, has this path without a suffix."""
    frame = 0
    while count := whole_frames(str(_piece(stem, frame))):
        frame += count * stride
    return frame


class OverlayWriter:
    """Writes a picture for each still image and, with the input's timing, an MP4 for each video."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._video: Any = None
        self._stem: Path | None = None

    def add(self, frame: Frame, picture: np.ndarray) -> None:
        if frame.time is None:
            self.close()
            write_image(self.folder / f'{frame.stem}.jpg', picture)
            return
        import av  # slow to import, and only videos need it

        if Path(frame.stem).parent != self._stem:
            self.close()
            path = _piece(self.folder.absolute() / Path(frame.stem).parent, frame.index)
            path.parent.mkdir(parents=True, exist_ok=True)
            # Fragmented, so that it plays up to where a killed run left it.
            fragments = dict(movflags='empty_moov+delay_moov', frag_duration='2000000')
            self._video = av.open(str(path), 'w', options=dict(fragments, flush_packets='1'))
            self._stem, self._tick = Path(frame.stem).parent, -1
            # Any slower preset takes as long as the default model does.
            stream = self._video.add_stream('libx264', options=dict(preset='ultrafast', crf='25'))
            # Players need even sides.
            stream.height, stream.width = (side + side % 2 for side in picture.shape[:2])
            stream.codec_context.time_base = _TICK
        encoded = av.VideoFrame.from_ndarray(picture, format='bgr24')
        self._tick = max(self._tick + 1, round(frame.time / _TICK))
        encoded.pts, encoded.time_base = self._tick, _TICK
        self._video.mux(self._video.streams.video[0].encode(encoded))

    def close(self) -> None:
        if self._video is not None:
            video, self._video = self._video, None
            with video:
                video.mux(video.streams.video[0].encode())
