"""The frames of images, folders, globs and videos, one at a time."""

import glob
import itertools
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..structures.frame import Frame
from ..utils.errors import InputError
from .images import IMAGE_SUFFIXES, evenly_spaced, find_files, natural_key, read_image
from .videos import VIDEO_SUFFIXES, VideoFrame, read_video, read_video_at, video_length

_SUFFIXES = IMAGE_SUFFIXES + VIDEO_SUFFIXES


@dataclass
class InputFile:
    path: str
    name: str
    stem: str

    @property
    def is_video(self) -> bool:
        return self.name.lower().endswith(VIDEO_SUFFIXES)

    def frame_stem(self, index: int) -> str:
        return f'{self.stem}/{index:06d}' if self.is_video else self.stem

    def still(self) -> Frame:
        return Frame(self.name, 0, read_image(self.path), None, self.stem)

    def frames(self, decoded: Iterable[VideoFrame]) -> Iterator[Frame]:
        for index, image, time in decoded:
            yield Frame(self.name, index, image, time, self.frame_stem(index))


def _find(source: str | Path) -> tuple[Path, list[str]]:
    """The folder that names are relative to, and the files."""
    path = Path(source).expanduser()
    if path.is_dir():
        return path, find_files(path, _SUFFIXES, 'image or video')
    if path.is_file():
        return path.parent, [str(path)]
    # Brackets in a folder that exists are part of its name.
    folder = next((parent for parent in path.parents if parent.is_dir()), Path())
    pattern = Path(glob.escape(str(folder)), path.relative_to(folder))
    matches = glob.glob(str(pattern), recursive=True)  # noqa: PTH207 (patterns may be absolute)
    files = sorted((m for m in matches if m.lower().endswith(_SUFFIXES)), key=natural_key)
    if not files:
        raise InputError(f'{source}: no such file or folder, and no image or video matches it')
    return Path(os.path.commonpath([Path(file).parent for file in files])), files


def unique_stems(names: list[Path]) -> list[str]:
    """Names lose their suffix, unless that makes one equal to another's or to a folder's."""
    stems = [name.with_suffix('').as_posix() for name in names]
    folders = {
        parent for name in {name.parent for name in names} for parent in (name, *name.parents)
    }
    taken = Counter(map(str.casefold, [*stems, *map(Path.as_posix, [*names, *folders])]))
    pairs = zip(stems, names, strict=True)
    return [stem if taken[stem.casefold()] == 1 else name.as_posix() for stem, name in pairs]


class FrameSource:
    """Iterates over an input's frames. An unreadable file is noted in `errors`, and skipped.

    Args:
        stride: Take every `stride`th frame of each video, and every `stride`th still image.
        out: The folder that is written to. If it lies within the input, it is no part of it.
    """

    def __init__(self, source: str | Path, stride: int = 1, out: Path | None = None) -> None:
        self.root, paths = _find(source)
        if out and self.root.resolve() in out.resolve().parents:
            inside = self.root / out.resolve().relative_to(self.root.resolve())
            paths = [path for path in paths if not Path(path).is_relative_to(inside)]
        names = [Path(path).relative_to(self.root) for path in paths]
        files = map(InputFile, paths, map(Path.as_posix, names), unique_stems(names))
        stills = itertools.count()
        self.files = [file for file in files if file.is_video or next(stills) % stride == 0]
        self.stride = stride
        self.errors: list[str] = []

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self.errors.append(str(error))

    def _lengths(self) -> list[int]:
        lengths = [1] * len(self.files)
        for position, file in enumerate(self.files):
            if file.is_video:
                with suppress(InputError):  # reading it will say why
                    lengths[position] = max(1, video_length(file.path))
        return lengths

    def estimated_length(self) -> int:
        return sum(-(-length // self.stride) for length in self._lengths())

    def remaining(self, done: dict[str, int]) -> Iterator[Frame]:
        """The frames after those that `done` has as the last index for each file."""
        for file in self.files:
            start = done.get(file.name, -1) + 1
            with self._noting_errors():
                if file.is_video:
                    yield from file.frames(read_video(file.path, self.stride, start))
                elif not start:
                    yield file.still()

    def __iter__(self) -> Iterator[Frame]:
        return self.remaining({})

    def sample(self, count: int) -> Iterator[Frame]:
        """Up to `count` frames, spread evenly over the input."""
        bounds = np.cumsum([0, *self._lengths()])
        chosen = np.array(evenly_spaced(int(bounds[-1]), count))
        shares = np.split(chosen, np.searchsorted(chosen, bounds[1:-1]))
        for file, first, share in zip(self.files, bounds, shares, strict=False):
            with self._noting_errors():
                if len(share) and file.is_video:
                    yield from file.frames(read_video_at(file.path, (share - first).tolist()))
                elif len(share):
                    yield file.still()

    def raise_errors(self) -> None:
        if self.errors:
            named = '; '.join(self.errors[:20]) + ' ...' * (len(self.errors) > 20)
            raise InputError(f'{len(self.errors)} unreadable, and skipped: {named}')
