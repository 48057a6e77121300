"""Finding the pictures and videos that the user's files, folders and globs stand for."""

import glob
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from ..utils.errors import InputError
from .image_decoding import naming_errors, open_with_pillow
from .images import IMAGE_SUFFIXES, natural_key, walk_files
from .videos import VIDEO_SUFFIXES, holds_video, whole_frames

Kind = Literal['image', 'video', 'unsupported']

# Pictures and recordings that we cannot decode. In a raw photo, Pillow would find only the preview.
_UNSUPPORTED_SUFFIXES = (
    *('.dng', '.cr2', '.cr3', '.nef', '.arw', '.raf', '.orf', '.rw2', '.pef', '.srw', '.gpr'),
    *('.jxl', '.exr', '.hdr', '.psd', '.dcm', '.braw', '.r3d', '.bag', '.svo', '.svo2', '.vrs'),
)
# Data sets keep thousands of these beside their frames, and looking into each would be slow.
_DATA_SUFFIXES = ('.json', '.txt', '.xml', '.csv', '.npy', '.npz', '.pkl', '.pth', '.pt', '.mat')
# Pillow knows more, such as HDF5, but cannot decode them or tell them from other data.
_IMAGE_FORMATS = ('JPEG', 'MPO', 'PNG', 'WEBP', 'BMP', 'TIFF', 'GIF', 'HEIF', 'AVIF', 'JPEG2000')


class Found(NamedTuple):
    path: str
    kind: Kind


def _kind_by_content(path: str) -> Kind | None:
    if not Path(path).is_file():
        return None
    with Path(path).open('rb') as file:
        if b'\0' not in file.read(4096):  # text, which FFmpeg might follow as a playlist
            return None
    with suppress(InputError), naming_errors(path), open_with_pillow(path) as image:
        if image.format == 'JPEG' and whole_frames(path) > 1:  # Motion JPEG
            return 'video'
        if image.format in _IMAGE_FORMATS:
            return 'image'
    return 'video' if holds_video(path) else None


def kind_of(path: str) -> Kind | None:
    """By the suffix if that is a known one, or else by the content. None for any other file."""
    name = path.lower()
    if name.endswith(IMAGE_SUFFIXES):
        return 'image'
    if name.endswith(VIDEO_SUFFIXES):
        return 'video'
    if name.endswith(_UNSUPPORTED_SUFFIXES):
        return 'unsupported'
    return None if name.endswith(_DATA_SUFFIXES) else _kind_by_content(path)


def _expanded(source: str | Path) -> list[Path]:
    """The path itself if it exists, or else what it matches as a glob."""
    path = Path(source).expanduser()
    if path.exists() or path.is_symlink():
        return [path]
    # Brackets in a folder that exists are part of its name.
    folder = next((parent for parent in path.parents if parent.is_dir()), Path())
    pattern = Path(glob.escape(str(folder)), path.relative_to(folder))
    matches = glob.glob(str(pattern), recursive=True)  # noqa: PTH207 (patterns may be absolute)
    if not matches:
        raise InputError(f'{source}: no such file or folder, and no image or video matches it')
    return [Path(match) for match in sorted(sorted(matches), key=natural_key)]


def _once_each(paths: Sequence[str]) -> list[str]:
    """Drops a file's further names. Its own name is preferred to a link's."""
    names: dict[str, str] = {}
    for path in sorted(paths, key=os.path.islink):
        names.setdefault(os.path.realpath(path), path)
    kept = set(names.values())
    return [path for path in dict.fromkeys(paths) if path in kept]


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would rename links)


def find_inputs(
    sources: Sequence[str | Path], out: Path | None, on_error: Callable[[OSError], None]
) -> tuple[Path, list[Found]]:
    """Returns the folder that holds them all, and the files, with absolute paths.

    Args:
        sources: Files, folders and globs.
        out: The folder that is written to. What lies in it is no input, unless it is named alone.
        on_error: Called for each file or folder that cannot be opened.
    """
    given = [_absolute(path) for source in sources for path in _expanded(source)]
    if len(given) == 1 and not given[0].is_dir():
        return given[0].parent, [Found(str(given[0]), kind_of(str(given[0])) or 'image')]
    own = os.path.realpath(out) + os.sep if out else None
    if own and all(f'{path.resolve()}{os.sep}'.startswith(own) for path in given):
        own = None
    found, folders, paths, holder = [], [], [], {}
    for path in given:
        inside = sorted(walk_files(path, on_error)) if path.is_dir() else [str(path)]
        paths += sorted(inside, key=natural_key)
        holder.update(dict.fromkeys(inside, path if path.is_dir() else path.parent))
    for file in _once_each(paths):
        try:
            if not (own and os.path.realpath(file).startswith(own)) and (kind := kind_of(file)):
                found.append(Found(file, kind))
                folders.append(holder[file])
        except OSError as error:
            on_error(error)
    if not found:
        raise InputError(f'{" ".join(map(str, sources[:3]))}: no image or video there')
    try:
        return Path(os.path.commonpath(list(set(folders)))), found
    except ValueError:
        raise InputError('the inputs are on different drives; give those of one') from None
