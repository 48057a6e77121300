"""Finding and reading images."""

import os
import re
import threading
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from ..utils.errors import InputError
from .atomic import replacing
from .text import read_lines

IMAGE_SUFFIXES = ('.jpg', '.jpeg', '.png', '.webp', '.bmp', '.tif', '.tiff')
# Above the 200 megapixels of the largest phone cameras.
MAX_PIXELS = 250_000_000
# Twice a phone's panorama. An overlay of two panels still fits in a JPEG.
MAX_SIDE = 32_000
_PILLOW_LIMIT_LOCK = threading.Lock()
_QUARTER_TURNS = {3: 2, 4: 2, 5: 1, 6: 3, 7: 3, 8: 1}
_DIGITS = re.compile(r'(\d+)')


def natural_key(path: str) -> list[str | int]:
    """Sorts `frame_2` before `frame_10`."""
    return [int(part) if i % 2 else part for i, part in enumerate(_DIGITS.split(path))]


def evenly_spaced(length: int, count: int) -> list[int]:
    """Up to `count` distinct indices."""
    return np.unique((np.arange(count) * 2 + 1) * length // (2 * count)).tolist()


def find_files(
    folder: str | Path, suffixes: tuple[str, ...], kind: str, natural: bool = True
) -> list[str]:
    """The files under `folder`, less hidden ones. Finding none is an error.

    `natural` order takes most of the time; without it they are in plain order.
    """
    if not Path(folder).is_dir():
        raise InputError(f'{folder}: no such folder')
    paths = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith('.')]
        prefix = parent.rstrip(os.sep) + os.sep
        paths += [
            prefix + name
            for name in names
            if name.lower().endswith(suffixes) and not name.startswith('.')
        ]
    if not paths:
        raise InputError(f'{folder}: no {kind} in this folder (looked for {" ".join(suffixes)})')
    paths.sort()  # so that names which tie (`01`, `1`) have one order on every file system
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


def check_size(path: str | Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f'{path}: {width}x{height} is over the limit of 250 megapixels')
    if max(width, height) > MAX_SIDE:
        raise InputError(f'{path}: {width}x{height} is over the limit of {MAX_SIDE} pixels a side')


def open_with_pillow(path: str | Path) -> Image.Image:
    """`Image.open`, for up to `MAX_PIXELS`.

    Pillow's own limit is lower, and a setting of the whole process, so it is put back at once.
    """
    with _PILLOW_LIMIT_LOCK:
        limit = Image.MAX_IMAGE_PIXELS
        Image.MAX_IMAGE_PIXELS = limit and max(limit, MAX_PIXELS)
        try:
            return Image.open(path)
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _header(path: str | Path) -> Image.Image:
    try:
        image = open_with_pillow(path)
    except (UnidentifiedImageError, SyntaxError, ValueError):
        raise InputError(f'{path}: not a readable image') from None
    except Image.DecompressionBombError:
        raise InputError(f'{path}: over the limit of 250 megapixels') from None
    except OSError as error:
        raise InputError(f'{path}: not a readable image ({error.strerror or error})') from None
    check_size(path, *image.size)
    return image


def as_bgr(array: np.ndarray) -> np.ndarray:
    """A copy of a uint8 grey, BGR or BGRA array as BGR. Cameras reuse their buffers."""
    kind = getattr(array, 'dtype', type(array).__name__)
    if kind != np.uint8 or array.shape[2:] not in ((), (1,), (3,), (4,)) or min(array.shape) == 0:
        shape = getattr(array, 'shape', '')
        raise InputError(f'expected a uint8 array of (height, width, 3) in BGR, not {kind} {shape}')
    planes = np.atleast_3d(array)
    return planes[..., :3].copy() if planes.shape[2] > 1 else planes.repeat(3, axis=2)


def _orientation(image: Image.Image) -> int:
    """The EXIF code that is still to be applied. Both libraries turn a TIFF themselves."""
    # To look for EXIF after a PNG's pixels, Pillow would decode them.
    if image.format == 'TIFF' or (image.format == 'PNG' and 'exif' not in image.info):
        return 1
    return image.getexif().get(ExifTags.Base.Orientation, 1)


def read_image(path: str | Path) -> np.ndarray:
    """Returns (H, W, 3) uint8 in BGR order, upright."""
    with _header(path) as header:  # also refuses a huge image before it takes the memory
        code = _orientation(header)
    # Before 4.12, OpenCV would turn a JPEG but not a WebP.
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    image = cv2.imdecode(np.fromfile(path, np.uint8), flags)
    if image is None:
        raise InputError(f'{path}: not a readable image')
    mirrored = image[:, ::-1] if code in (2, 4, 5, 7) else image
    return np.ascontiguousarray(np.rot90(mirrored, _QUARTER_TURNS.get(code, 0)))


def image_size(path: str | Path) -> tuple[int, int]:
    """The (width, height) that `read_image` would give, from the header alone."""
    with _header(path) as image:
        sideways = _QUARTER_TURNS.get(_orientation(image), 0) % 2
        return (image.height, image.width) if sideways else image.size


def write_image(path: str | Path, image: np.ndarray) -> None:
    """Writes a BGR or grey image in the format of the suffix, making its folder."""
    path = Path(path)
    with replacing(path) as file:
        file.write(cv2.imencode(path.suffix, image)[1].data)
