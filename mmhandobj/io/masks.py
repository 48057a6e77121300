"""Reading masks, however they were saved."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageOps

from ..utils.errors import InputError
from .image_decoding import open_with_pillow

_FEW_LEVELS, _JPEG_NOISE = 8, 16


def _open(path: str) -> Image.Image:
    try:
        with open_with_pillow(path) as file:
            return ImageOps.exif_transpose(file)
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f'{path}: not a readable mask ({error})') from None


def _brightness(mask: Image.Image) -> np.ndarray:
    rgba = np.asarray(mask.convert('RGBA'))
    return np.minimum(rgba[..., :3].max(axis=2), rgba[..., 3])


def _values(mask: Image.Image) -> np.ndarray:
    return np.asarray(mask) if len(mask.getbands()) == 1 else _brightness(mask)


def read_mask_values(path: str) -> np.ndarray:
    """Returns (H, W): palette indices, grey levels, or the brightest colour channel."""
    return _values(_open(path))


def _shown_values(mask: Image.Image) -> np.ndarray:
    """Optimisers number a palette in any order, and then only its colours mean anything."""
    values = _values(mask)
    if mask.mode != 'P':
        return values
    shown, colours = _brightness(mask), np.asarray(mask.convert('RGB'))
    grey = shown.any() and not np.ptp(colours, axis=2).any()
    return shown if grey or (values[shown == 0].any() and shown[values == 0].any()) else values


def _second_label(values: np.ndarray, half: int) -> int | None:
    """A value under `half` that is a label of its own, and not a soft edge or JPEG noise."""
    faint = (values > 0) & (values <= half)
    if not faint.any():
        return None
    levels = np.unique(values).tolist()
    if levels[-2:] == [1, 255]:
        return 1
    flat = cv2.morphologyEx(values.astype(np.float32), cv2.MORPH_GRADIENT, np.ones((5, 5))) == 0
    label = int(values[faint & flat].max(initial=0))
    return label if label > (0 if len(levels) <= _FEW_LEVELS else _JPEG_NOISE) else None


def read_hand_mask(path: str, hand_values: Sequence[int] | None = None) -> np.ndarray:
    """Returns (H, W) uint8, 1 on hands."""
    if hand_values is not None:
        return np.isin(read_mask_values(path), hand_values).astype(np.uint8)
    values = _shown_values(_open(path))
    peak = int(values.max())
    if peak < 128:
        return (values > 0).astype(np.uint8)
    if label := _second_label(values, peak // 2):
        raise InputError(
            f'{path}: holds areas of {label} and of {peak}, so either could be the hand; '
            'set `hand_values` on LoadHandMask'
        )
    # Half-way, so that anti-aliasing and JPEG noise do not grow the hand.
    return (values > peak // 2).astype(np.uint8)
