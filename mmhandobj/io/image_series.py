"""Readers of images, with the methods of `Video`: a file's pages, and numbered frames."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import numpy as np

from ..utils.errors import InputError
from .image_decoding import decode_page, naming_errors, open_with_pillow, page_numbers
from .images import JPEG_SUFFIXES, read_image
from .videos import Picture

# Browsers show a frame of an animation for this many milliseconds, if it states no time.
_DEFAULT_DURATION = 100
_ANIMATIONS = ('GIF', 'PNG', 'WEBP', 'AVIF')


def _raise_faults(faults: list[str]) -> None:
    if faults:
        raise InputError('; '.join(faults))


class ImageFile:
    """The pictures of one image file. Most have one; a TIFF stack or an animation has several.

    Args:
        fps: Gives the pages of a stack their times. An animation has its own.
    """

    def __init__(self, path: str, fps: Fraction | None = None) -> None:
        self.path, self.fps = path, fps
        self._length = 1 if path.lower().endswith(JPEG_SUFFIXES) else None

    def length(self) -> int:
        if self._length is None:
            try:
                with naming_errors(self.path), open_with_pillow(self.path) as image:
                    self._length = len(page_numbers(image))
            except InputError:
                self._length = 1  # reading it will say what is wrong
        return self._length

    estimated_length = length

    def _read(self, wanted: Callable[[int], bool]) -> Iterator[Picture]:
        faults, elapsed = [], Fraction(0)
        with naming_errors(self.path), open_with_pillow(self.path) as image:
            pages = page_numbers(image)
            self._length, several = len(pages), len(pages) > 1
            animated = several and image.format in _ANIMATIONS
            for number, page in enumerate(pages):
                time = number / self.fps if self.fps and several else None
                try:
                    with naming_errors(f'{self.path}, page {number + 1}' if several else self.path):
                        image.seek(page)
                        if animated:
                            image.load()  # a WebP states the duration only then
                            duration = image.info.get('duration') or _DEFAULT_DURATION
                            time, elapsed = elapsed, elapsed + Fraction(duration) / 1000
                        pixels = decode_page(image, self.path) if wanted(number) else None
                except InputError as error:
                    faults.append(str(error))
                    continue
                if pixels is not None:
                    yield Picture(number, pixels, time)
        _raise_faults(faults)

    def pictures(self, start: int = 0, stride: int = 1) -> Iterator[Picture]:
        return self._read(lambda number: number >= start and number % stride == 0)

    def pictures_at(self, positions: Sequence[int]) -> Iterator[Picture]:
        return self._read(set(positions).__contains__)


def _frame_numbers(paths: Sequence[str]) -> list[int]:
    """Counts from 0. Where the names count evenly but for gaps, a missing file keeps its place."""
    named = [int((re.findall(r'\d+', Path(path).stem) or [0])[-1]) for path in paths]
    steps = np.diff(np.array(named, object)).tolist()
    step, count = Counter(steps).most_common(1)[0] if steps else (0, 0)
    if count >= len(steps) / 2 and step > 0 and all(s > 0 and s % step == 0 for s in steps):
        return [(number - named[0]) // step for number in named]
    return list(range(len(paths)))


class NumberedFrames:
    """Image files, in order, as the frames of one video at `fps` frames a second."""

    def __init__(self, paths: Sequence[str], fps: Fraction) -> None:
        self.fps = fps
        self._frames = list(zip(_frame_numbers(paths), paths, strict=True))

    def length(self) -> int:
        return len(self._frames)

    estimated_length = length

    def _read(self, frames: Sequence[tuple[int, str]]) -> Iterator[Picture]:
        faults = []
        for number, path in frames:
            try:
                yield Picture(number, read_image(path), number / self.fps)
            except InputError as error:
                faults.append(str(error))
        _raise_faults(faults)

    def pictures(self, start: int = 0, stride: int = 1) -> Iterator[Picture]:
        return self._read([(n, path) for n, path in self._frames if n >= start and n % stride == 0])

    def pictures_at(self, positions: Sequence[int]) -> Iterator[Picture]:
        return self._read([self._frames[position] for position in positions])
