from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from ..datasets.frames import InputFrame
from ..datasets.image_files import write_image

_TICK = Fraction(1, 1000)


class OverlayWriter:
    """Writes a picture for each still image and, with the input's timing, an MP4 for each video."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._video: Any = None
        self._stem: Path | None = None

    def add(self, frame: InputFrame, picture: np.ndarray) -> None:
        if frame.time is None:
            write_image(self.folder / f'{frame.stem}.jpg', picture)
            return
        import av  # slow to import, and only videos need it

        if Path(frame.stem).parent != self._stem:
            self.close()
            stem = self.folder.absolute() / Path(frame.stem).parent
            # A resumed run goes on in a file of its own.
            path = Path(f'{stem}.from_{frame.index:06d}.mp4' if frame.index else f'{stem}.mp4')
            path.parent.mkdir(parents=True, exist_ok=True)
            # Fragmented, so that it plays up to where a killed run left it.
            fragments = dict(movflags='empty_moov+delay_moov', frag_duration='2000000')
            self._video = av.open(str(path), 'w', options=fragments)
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
            self._video.mux(self._video.streams.video[0].encode())
            self._video.close()
            self._video = None
