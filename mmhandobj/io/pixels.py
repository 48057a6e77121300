"""Bringing pictures to the one form that models take: (H, W, 3) uint8 in BGR order."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..utils.errors import InputError

# Above the 200 megapixels of the largest phone cameras.
MAX_PIXELS = 250_000_000
# Twice a phone's panorama. An overlay of two panels still fits in a JPEG.
MAX_SIDE = 32_000
_SENSOR_BITS = (8, 10, 12, 14, 16)


def check_size(path: str | Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f'{path}: {width}x{height} is over the limit of 250 megapixels')
    if max(width, height) > MAX_SIDE:
        raise InputError(f'{path}: {width}x{height} is over the limit of {MAX_SIDE} pixels a side')


def to_8_bits(image: np.ndarray) -> np.ndarray:
    """Scales a deeper picture to uint8.

    Cameras store 10, 12 or 14 bits in 16-bit files without saying so. White is therefore the top of
    the smallest of those ranges that holds every value. Floats of about 1 or less have white at 1.
    """
    if image.dtype == np.uint8:
        return image
    levels = image if image.dtype == np.uint16 else np.nan_to_num(image, posinf=0).clip(min=0) / 1
    peak = float(levels.max())
    white = next((2**bits - 1 for bits in _SENSOR_BITS if peak < 2**bits), peak)
    return cv2.convertScaleAbs(
        levels, alpha=255 / (1 if image.dtype.kind == 'f' and peak < 2 else white)
    )


def as_bgr(array: Any) -> np.ndarray:
    """Copies a uint8 grey, BGR or BGRA array to BGR. It is a copy because cameras reuse buffers."""
    expected = 'expected a uint8 array of (height, width, 3) in BGR'
    if hasattr(array, 'convert'):
        hint = "np.asarray(image.convert('RGB'))[..., ::-1]"
        raise InputError(f'{expected}, not a PIL image; pass {hint}')
    if not isinstance(array, np.ndarray):
        raise InputError(f'{expected}, not {"None" if array is None else type(array).__name__}')
    channels_fit = array.ndim >= 2 and array.shape[2:] in ((), (1,), (3,), (4,))
    if array.dtype != np.uint8 or not channels_fit or not array.size:
        raise InputError(f'{expected}, not {array.dtype} {array.shape}')
    planes = np.atleast_3d(array)
    return planes[..., :3].copy() if planes.shape[2] > 1 else planes.repeat(3, axis=2)
