"""Decoding image files: photos, the pages of a TIFF and the frames of an animation."""

import itertools
import re
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import simplejpeg
from PIL import ExifTags, Image, UnidentifiedImageError
from pillow_heif import HeifImageFile

from ..utils.errors import InputError
from .hdr import as_sdr
from .orientation import Orientation
from .pixels import MAX_PIXELS, check_size, to_8_bits

_PILLOW_LIMIT_LOCK = threading.Lock()
_PILLOW_ERRORS = (OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError, struct.error)
# Pillow would cut the colours of these to their top 8 bits.
_DEEP_FORMATS = ('PNG', 'TIFF', 'PPM')
_LOST_JPEG_DATA = re.compile(
    'premature end|bad (huffman|arithmetic) code|instead of RST', re.IGNORECASE
)
_UNUSED_JPEG_DATA = re.compile(r'(\d+) extraneous bytes before marker 0x(d[0-79])')
# Many webcams leave a few stray bytes in a JPEG that is otherwise whole.
_STRAY_BYTES = 64


def open_with_pillow(path: str | Path) -> Image.Image:
    """`Image.open`, for HEIC too, and for up to `MAX_PIXELS`.

    Pillow's limit and plug-ins are settings of the whole process, so both are left as they were.
    """
    with _PILLOW_LIMIT_LOCK:
        limit = Image.MAX_IMAGE_PIXELS
        Image.MAX_IMAGE_PIXELS = limit and max(limit, MAX_PIXELS)
        try:
            return Image.open(path)
        except UnidentifiedImageError:
            return HeifImageFile(str(path))
        finally:
            Image.MAX_IMAGE_PIXELS = limit


@contextmanager
def naming_errors(name: str | Path) -> Iterator[None]:
    """Turns whatever a decoder raises into one line about the image `name`."""
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f'{name}: over the limit of 250 megapixels') from None
    except (SyntaxError, cv2.error):
        raise InputError(f'{name}: not a readable image') from None
    except _PILLOW_ERRORS as error:
        cause = ' '.join(str(getattr(error, 'strerror', None) or error).split())
        raise InputError(f'{name}: not a readable image ({cause})') from None


def _tiff_pages(image: Image.Image) -> list[int]:
    pages: list[int] = []
    for page in itertools.count():
        try:
            image.seek(page)
        except EOFError:
            break
        except _PILLOW_ERRORS:  # a cut-off file; reading this page will name it
            return [*pages, page]
        if not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1:
            pages.append(page)
    return pages


def page_numbers(image: Image.Image) -> list[int]:
    """The positions, for `Image.seek`, of the pictures in a file. Previews do not count."""
    if image.format == 'TIFF':
        return _tiff_pages(image) or [0]
    count = getattr(image, 'n_frames', 1)
    # An MPO is a phone's JPEG, with its preview or its gain map.
    return [image.tell()] if count == 1 or image.format == 'MPO' else list(range(count))


def pending_orientation(image: Image.Image) -> Orientation:
    """What the EXIF tag asks for, unless the decoder applies it, as those of TIFF and HEIC do."""
    # To look for EXIF after a PNG's pixels, Pillow would decode them.
    if image.format == 'TIFF' or (image.format == 'PNG' and 'exif' not in image.info):
        return Orientation()
    return Orientation.from_exif(image.getexif().get(ExifTags.Base.Orientation, 1))


def _means_damage(warning: str, content: bytes) -> bool:
    """Whether libjpeg's warning means wrong pixels, as against padding or an unusual header."""
    if unused := _UNUSED_JPEG_DATA.search(warning):
        padding = bytes(int(unused[1])) + bytes.fromhex(f'ff{unused[2]}')
        return int(unused[1]) > _STRAY_BYTES and padding not in content
    return bool(_LOST_JPEG_DATA.search(warning))


def _pillow_pixels(image: Image.Image) -> np.ndarray:
    if image.mode.startswith(('I', 'F')):
        return cv2.cvtColor(to_8_bits(np.asarray(image)), cv2.COLOR_GRAY2BGR)
    return cv2.cvtColor(np.asarray(image.convert('RGBA')), cv2.COLOR_RGBA2BGR)


def _jpeg_pixels(image: Image.Image, path: str | Path) -> np.ndarray:
    """OpenCV and Pillow fill a JPEG's damaged part in silently. simplejpeg raises instead."""
    content = Path(path).read_bytes()
    try:
        return simplejpeg.decode_jpeg(content, 'BGR', strict=True)
    except ValueError as warning:
        if _means_damage(str(warning), content):
            raise
    return _pillow_pixels(image)


def _opencv_pixels(path: str | Path, page: int) -> np.ndarray:
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION
    # Mapped, so that reading one page of a large stack does not load all the others.
    _, pages = cv2.imdecodemulti(np.memmap(path, mode='r'), flags, range=(page, page + 1))
    if not pages:
        raise ValueError('its data is damaged')
    return to_8_bits(pages[0])


def decode_page(image: Image.Image, path: str | Path) -> np.ndarray:
    """Decodes the page that `image`, opened from `path`, is at. Returns upright uint8 BGR."""
    check_size(path, *image.size)
    orientation = pending_orientation(image)
    animated = image.format == 'PNG' and getattr(image, 'is_animated', False)
    if image.format in ('JPEG', 'MPO'):
        pixels = _jpeg_pixels(image, path)
    elif image.format in _DEEP_FORMATS and image.mode not in ('I', 'F') and not animated:
        pixels = _opencv_pixels(path, image.tell())
    else:
        pixels = _pillow_pixels(image)
    if colours := image.info.get('nclx_profile'):  # a HEIC's
        pixels = as_sdr(pixels, colours['transfer_characteristics'], colours['color_primaries'])
    return orientation.apply(pixels)
