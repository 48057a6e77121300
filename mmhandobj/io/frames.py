"""The frames of images, videos, folders and globs, one at a time. Every command reads them here."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from ..structures.frame import Frame
from ..utils.errors import InputError
from .image_series import ImageFile, NumberedFrames
from .images import evenly_spaced, read_image
from .inputs import Found, find_inputs
from .orientation import Orientation
from .videos import Picture, Video

Sources = str | Path | Sequence[str | Path]
Reader = Video | ImageFile | NumberedFrames


@dataclass
class InputFile:
    """One input: a video, an image file, or a folder's numbered frames.

    Attributes:
        name: Its path, relative to the folder that holds all the inputs.
        stem: What its outputs are named after: `name` without the suffix, where that is unique.
        paths: The files that it is read from.
    """

    name: str
    stem: str
    paths: list[str]
    reader: Reader

    @property
    def is_still(self) -> bool:
        return _is_still(self.reader)


def _is_still(reader: Reader) -> bool:
    return isinstance(reader, ImageFile) and reader.length() == 1


def unique_stems(names: list[Path]) -> list[str]:
    """Names lose their suffix, unless that makes one equal to another's or to a folder's."""
    stems = [name.with_suffix('').as_posix() for name in names]
    folders = {
        parent for name in {name.parent for name in names} for parent in (name, *name.parents)
    }
    taken = Counter(map(str.casefold, [*stems, *map(Path.as_posix, [*names, *folders])]))
    pairs = zip(stems, names, strict=True)
    return [stem if taken[stem.casefold()] == 1 else name.as_posix() for stem, name in pairs]


def checked_orientation(rotate: int, mirror: bool) -> Orientation:
    if rotate not in (0, 90, 180, 270):
        raise InputError(f'rotate is 0, 90, 180 or 270 degrees, not {rotate!r}')
    return Orientation(rotate, bool(mirror))


def checked_fps(fps: float | str | Fraction | None) -> Fraction | None:
    """Takes a number such as 30 or 29.97, or a ratio such as '30000/1001'."""
    with suppress(ValueError, ZeroDivisionError):
        if fps is None or Fraction(str(fps)) > 0:
            return None if fps is None else Fraction(str(fps))
    raise InputError(f'fps is a number of frames a second above 0, not {fps!r}')


def raise_unreadable(errors: Sequence[str]) -> None:
    """Names what could not be read, if anything."""
    if errors:
        raise InputError(f'{len(errors)} unreadable, in whole or in part: {"; ".join(errors)}')


def still_frames(paths: Iterable[str | Path]) -> Iterator[Frame]:
    """Each image file as a frame. Unlike in a `FrameSource`, an unreadable one is an error."""
    return (Frame(str(path), 0, read_image(path), None, Path(path).stem) for path in paths)


class FrameSource:
    """Iterates over the inputs' frames. What cannot be read is skipped, and noted in `errors`.

    Args:
        sources: An image, a video, a folder or a glob, or a list of those.
        stride: Take every `stride`th frame of each video, and every `stride`th still image.
        out: The folder that is written to. If it lies within the input, it is no part of it.
        rotate: Turn each frame clockwise by this many degrees, after its own tags are applied.
        mirror: Then flip it from left to right.
        fps: The frame rate of inputs that store none. It makes each folder's images one video.
    """

    def __init__(
        self,
        sources: Sources,
        stride: int = 1,
        out: Path | None = None,
        rotate: int = 0,
        mirror: bool = False,
        fps: float | str | Fraction | None = None,
    ) -> None:
        self.stride, self.fps = stride, checked_fps(fps)
        self.orientation = checked_orientation(rotate, mirror)
        self.errors: list[str] = []
        listed = [sources] if isinstance(sources, str | Path) else sources
        self.root, found = find_inputs(listed, out, lambda error: self.errors.append(str(error)))
        entries = self._entries(found)
        stems, stills = unique_stems([name for name, _, _ in entries]), itertools.count()
        self.files = [
            InputFile(name.as_posix(), stem, paths, reader)
            for (name, paths, reader), stem in zip(entries, stems, strict=True)
            if stride == 1 or not _is_still(reader) or next(stills) % stride == 0
        ]

    def _entries(self, found: list[Found]) -> list[tuple[Path, list[str], Reader]]:
        """Each input's name, files and reader."""
        entries: list[tuple[Path, list[str], Reader]] = []
        series: defaultdict[Path, list[str]] = defaultdict(list)
        for path, kind in found:
            name = Path(path).relative_to(self.root)
            reader = Video(path, self.fps) if kind == 'video' else ImageFile(path, self.fps)
            if kind == 'unsupported':
                self.errors.append(f'{path}: this format is not read; convert it to PNG or MP4')
            elif self.fps and _is_still(reader):
                series[name.with_stem(re.sub(r'\d+(?=\D*$)', '#', name.stem))].append(path)
            else:
                entries.append((name, [path], reader))
        folders = Counter(pattern.parent for pattern in series)
        for pattern, paths in series.items():
            assert self.fps
            # A folder's only series is named after the folder.
            name = pattern.parent if pattern.parent.name else Path(self.root.name or pattern)
            clashes = not pattern.parent.name and (self.root / name).exists()
            name = pattern if folders[pattern.parent] > 1 or clashes else name
            entries.append((name, paths, NumberedFrames(paths, self.fps)))
        return entries

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self.errors.append(str(error))

    def _frames(self, file: InputFile, pictures: Iterable[Picture]) -> Iterator[Frame]:
        with self._noting_errors():
            for number, image, time in pictures:
                stem = file.stem if file.is_still else f'{file.stem}/{number:06d}'
                yield Frame(file.name, number, self.orientation.apply(image), time, stem)

    def _lengths(self, measure: Callable[[Reader], int]) -> list[int]:
        lengths = [1] * len(self.files)
        for position, file in enumerate(self.files):
            with suppress(InputError):  # reading it will say why
                lengths[position] = max(1, measure(file.reader))
        return lengths

    def estimated_length(self) -> int:
        """About how many frames there are, by the files' headers."""
        lengths = self._lengths(lambda reader: reader.estimated_length())
        return sum(-(-length // self.stride) for length in lengths)

    def frames_of(self, file: InputFile, start: int = 0) -> Iterator[Frame]:
        """One input's frames, from the number `start` on."""
        return self._frames(file, file.reader.pictures(start, self.stride))

    def remaining(self, done: dict[str, int]) -> Iterator[Frame]:
        """The frames after those that `done` has as the last number for each file."""
        for file in self.files:
            if file.name not in done or not file.is_still:
                yield from self.frames_of(file, done.get(file.name, -1) + 1)

    def __iter__(self) -> Iterator[Frame]:
        return self.remaining({})

    def sample(self, count: int) -> Iterator[Frame]:
        """Up to `count` of the frames, spread evenly over all the inputs."""
        bounds = np.cumsum([0, *self._lengths(lambda reader: reader.length())])
        chosen = np.array(evenly_spaced(int(bounds[-1]), count) if self.files else [], int)
        shares = np.split(chosen, np.searchsorted(chosen, bounds[1:-1]))
        for file, first, share in zip(self.files, bounds, shares, strict=False):
            if len(share):
                yield from self._frames(file, file.reader.pictures_at((share - first).tolist()))

    def raise_errors(self) -> None:
        raise_unreadable(self.errors)
