"""The frames of images, folders, globs and videos, one at a time."""

import glob
import itertools
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from ..errors import InputError
from .image_files import IMAGE_SUFFIXES, find_files, natural_key, read_image

VIDEO_SUFFIXES = ('.mp4', '.mov', '.m4v', '.avi', '.mkv', '.webm', '.mpg', '.mpeg', '.mts')
_SUFFIXES = IMAGE_SUFFIXES + VIDEO_SUFFIXES


@dataclass
class InputFrame:
    """`file` is relative to the input. `time`, in seconds, is None for a still image."""

    file: str
    index: int
    image: np.ndarray
    time: Fraction | None
    # A relative path without a suffix that no other frame of the input has.
    stem: str


def _find(source: str) -> tuple[Path, list[str]]:
    """The folder that names are relative to, and the files."""
    path = Path(source).expanduser()
    if path.is_dir():
        return path, find_files(path, _SUFFIXES, 'image or video')
    if path.is_file():
        return path.parent, [str(path)]
    matches = glob.glob(str(path), recursive=True)  # noqa: PTH207 (patterns may be absolute)
    files = sorted((m for m in matches if m.lower().endswith(_SUFFIXES)), key=natural_key)
    if not files:
        raise InputError(f'{source}: no such file or folder, and no image or video matches it')
    return Path(os.path.commonpath([Path(file).parent for file in files])), files


def _decode_video(path: str, stride: int) -> Iterator[tuple[int, np.ndarray, Fraction]]:
    import av  # slow to import, and only videos need it

    try:
        with av.open(str(Path(path).absolute())) as container:
            if not container.streams.video:
                raise InputError(f'{path}: it holds no video')
            stream = container.streams.video[0]
            stream.thread_type = 'AUTO'
            for index, frame in enumerate(container.decode(stream)):
                if index % stride == 0:
                    image = np.rot90(frame.to_ndarray(format='bgr24'), frame.rotation // 90)
                    time = Fraction(index, 30) if frame.time is None else Fraction(frame.time)
                    yield index, np.ascontiguousarray(image), time
    except av.FFmpegError as error:
        raise InputError(f'{path}: not a readable video ({error.strerror})') from None


class FrameSource:
    """Iterates over an input's frames. An unreadable file is noted in `errors`, and skipped.

    Args:
        stride: Take every `stride`th frame of each video, and every `stride`th still image.
    """

    def __init__(self, source: str, stride: int = 1) -> None:
        self.root, self.paths = _find(source)
        self.stride = stride
        self.errors: list[str] = []

    def _stems(self, files: list[Path]) -> list[str]:
        stems = [file.with_suffix('').as_posix() for file in files]
        repeats = Counter(stem.casefold() for stem in stems)
        pairs = zip(stems, files, strict=True)
        return [stem if repeats[stem.casefold()] == 1 else file.as_posix() for stem, file in pairs]

    def __iter__(self) -> Iterator[InputFrame]:
        files = [Path(path).relative_to(self.root) for path in self.paths]
        stills = itertools.count()
        for path, file, stem in zip(self.paths, files, self._stems(files), strict=True):
            try:
                if file.suffix.lower() in VIDEO_SUFFIXES:
                    for index, image, time in _decode_video(path, self.stride):
                        yield InputFrame(file.as_posix(), index, image, time, f'{stem}/{index:06d}')
                elif next(stills) % self.stride == 0:
                    yield InputFrame(file.as_posix(), 0, read_image(path), None, stem)
            except InputError as error:
                self.errors.append(str(error))

    def raise_errors(self) -> None:
        if self.errors:
            raise InputError(
                f'{len(self.errors)} unreadable, and skipped: {"; ".join(self.errors)}'
            )
