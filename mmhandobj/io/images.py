"""Finding, reading and writing images."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from ..utils.errors import InputError
from .atomic import replacing
from .image_decoding import decode_page, naming_errors, open_with_pillow, pending_orientation
from .pixels import check_size
from .text import read_lines

JPEG_SUFFIXES = ('.jpg', '.jpeg', '.jpe', '.jfif')
IMAGE_SUFFIXES = (
    *JPEG_SUFFIXES,
    *('.png', '.webp', '.bmp', '.tif', '.tiff', '.gif', '.heic', '.heif', '.hif', '.avif'),
    *('.jp2', '.ppm', '.pgm', '.pbm', '.pnm', '.tga'),
)
_DIGITS = re.compile(r'(\d+)')


def natural_key(path: str) -> list[str | int]:
    """Sorts `frame_2` before `frame_10`."""
    return [int(part) if i % 2 else part for i, part in enumerate(_DIGITS.split(path))]


def evenly_spaced(length: int, count: int) -> list[int]:
    """Up to `count` distinct indices, spread evenly over `range(length)`."""
    return np.unique((np.arange(count) * 2 + 1) * length // (2 * count)).tolist()


def _raise(error: OSError) -> None:
    raise error


def walk_files(folder: str | Path, on_error: Callable[[OSError], None] = _raise) -> Iterator[str]:
    """Yields the files under `folder`, less hidden ones.

    Linked folders are followed, but last, so that each folder is visited once, by its own name if
    it has one. A link to a folder above `folder` is a loop, and is not followed.
    """
    tops, visited = deque([str(folder)]), set(map(str, Path(folder).resolve().parents))
    while tops:
        for parent, folders, names in os.walk(tops.popleft(), onerror=on_error):
            real, prefix = os.path.realpath(parent), parent.rstrip(os.sep) + os.sep
            if real in visited:
                folders.clear()
                continue
            visited.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith('.'))
            tops.extend(prefix + name for name in folders if Path(prefix + name).is_symlink())
            yield from (prefix + name for name in names if not name.startswith('.'))


def find_files(
    folder: str | Path, suffixes: tuple[str, ...], kind: str, natural: bool = True
) -> list[str]:
    """The files under `folder` that have one of the suffixes. Finding none is an error.

    `natural` order takes most of the time; without it they are in plain order.
    """
    if not Path(folder).is_dir():
        raise InputError(f'{folder}: no such folder')
    # Sorted, so that names which tie (`01`, `1`) have one order on every file system.
    paths = sorted(path for path in walk_files(folder) if path.lower().endswith(suffixes))
    if not paths:
        raise InputError(f'{folder}: no {kind} in this folder (looked for {" ".join(suffixes)})')
    return sorted(paths, key=natural_key) if natural else paths


def _read_image_list(list_file: Path) -> list[str]:
    paths = []
    for number, line in read_lines(list_file):
        # Windows quotes a copied path, and separates it with backslashes.
        name = line.strip('"').replace('\\', '/')
        path = list_file.parent / Path(name).expanduser()
        if not path.is_file():
            raise InputError(
                f'{list_file}, line {number}: no such image: {path} '
                '(a relative path starts at the folder of the list)'
            )
        paths.append(str(path))
    if not paths:
        raise InputError(f'{list_file}: the list is empty')
    return paths


def list_images(source: str | Path, natural: bool = True) -> list[str]:
    """The images under a folder, or those that a text file lists, one a line."""
    source = Path(source).expanduser()
    if not source.is_file():
        return find_files(source, IMAGE_SUFFIXES, 'image', natural)
    if source.suffix.lower() in IMAGE_SUFFIXES:
        raise InputError(f'{source}: expected a folder of images or a list file, not one image')
    return _read_image_list(source)


def read_image(path: str | Path) -> np.ndarray:
    """Returns (H, W, 3) uint8 in BGR order, upright. Of several pages, it reads the main one."""
    with naming_errors(path), open_with_pillow(path) as image:
        return decode_page(image, path)


def image_size(path: str | Path) -> tuple[int, int]:
    """The (width, height) that `read_image` would give, from the header alone."""
    with naming_errors(path), open_with_pillow(path) as image:
        check_size(path, *image.size)
        return (image.height, image.width) if pending_orientation(image).swaps_axes else image.size


def write_image(path: str | Path, image: np.ndarray) -> None:
    """Writes a BGR or grey image in the format of the suffix, making its folder."""
    path = Path(path)
    with replacing(path) as file:
        file.write(cv2.imencode(path.suffix, image)[1].data)
