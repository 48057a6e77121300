"""Reading masks, however they were saved."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from ..utils.errors import InputError
from .image_decoding import open_with_pillow

# A grey level or palette index, or an (R, G, B) colour.
MaskValue = int | Sequence[int]
# A grey mask that stays under this holds class indices, and has no soft edges.
_INDEX_LIMIT = 128
# With more than a few levels a mask is soft-edged or lossy, and small differences are noise.
_FEW_LEVELS, _JPEG_NOISE = 8, 16


def _open(path: str) -> Image.Image:
    try:
        with open_with_pillow(path) as file:
            return ImageOps.exif_transpose(file)
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f'{path}: not a readable mask ({error})') from None


def _colours(mask: Image.Image) -> np.ndarray:
    """Returns (H, W, 3) RGB, in which transparent pixels are black."""
    rgba = np.asarray(mask.convert('RGBA'))
    colours, alpha = rgba[..., :3], rgba[..., 3:]
    if alpha.min() == 255:
        return colours
    # Black paint on a transparent layer shows in its alpha alone.
    return np.minimum(colours, alpha) if colours.any() else alpha.repeat(3, axis=2)


def _brightness(pixels: np.ndarray) -> np.ndarray:
    return pixels if pixels.ndim == 2 else np.maximum.reduce([*np.moveaxis(pixels, 2, 0)])


def _stored_values(mask: Image.Image) -> np.ndarray:
    return np.asarray(mask) if len(mask.getbands()) == 1 else _brightness(_colours(mask))


def read_mask_values(path: str) -> np.ndarray:
    """Returns (H, W): palette indices, grey levels, or the brightest colour channel."""
    return _stored_values(_open(path))


def _meaningful_pixels(mask: Image.Image) -> np.ndarray:
    """Returns (H, W) grey levels or palette indices, or (H, W, 3) colours. Background is 0."""
    if len(mask.getbands()) == 1 and mask.mode != 'P':
        return np.asarray(mask)
    colours = _colours(mask)
    shown = _brightness(colours)
    grey = all(np.array_equal(colours[..., channel], shown) for channel in range(3))
    if mask.mode == 'P' and not (grey and shown.any()):
        indices = np.asarray(mask)
        # Optimisers number a palette in any order, and then only its colours mean anything.
        if not (indices[shown == 0].any() and shown[indices == 0].any()):
            return indices
    return shown if grey else colours


def _label_values(pixels: np.ndarray, is_index_map: bool) -> list[MaskValue]:
    """The values other than 0 that are labels, and not soft edges or JPEG noise."""
    is_colour = pixels.ndim == 3
    codes = pixels.astype(np.float32)  # which holds a 24-bit colour exactly
    if is_colour:
        codes = codes @ np.array([65536, 256, 1], np.float32)

    def decoded(codes: np.ndarray) -> list:
        numbers = codes.astype(int).tolist()
        return [tuple(number.to_bytes(3, 'big')) for number in numbers] if is_colour else numbers

    levels = np.unique(codes[codes > 0])
    if is_index_map or len(levels) <= 2:
        return decoded(levels)
    flat = cv2.morphologyEx(codes, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)) == 0
    solid, areas = np.unique(codes[flat & (codes > 0)], return_counts=True)
    noise = _JPEG_NOISE if len(levels) > _FEW_LEVELS else 0
    labels: list = []
    for value in decoded(solid[np.argsort(-areas)]):
        gaps = (np.abs(np.subtract(value, label)).max() for label in labels)
        if np.max(value) > noise and all(gap > 2 * noise for gap in gaps):
            labels.append(value)
    # A thin bright shape has no solid area, but is a label beside a faint one.
    if len(labels) == 1 and not is_colour and labels[0] <= levels[-1] // 2:
        labels.append(int(levels[-1]))
    return sorted(labels)


def _two_labels_error(place: str, labels: list[MaskValue]) -> InputError:
    return InputError(
        f'{place} areas of {" and of ".join(map(str, labels[:6]))}, which could all be hands, or a '
        f"hand and other things; list the hands' values in the dataset's `hand_values`, such as "
        f'[{labels[0]}] or [{labels[0]}, {labels[1]}]'
    )


class HandMaskReader:
    """Reads the masks of one dataset as (H, W) uint8, with 1 on hands.

    Args:
        hand_values: The grey levels, palette indices or (R, G, B) colours that mean hand. Without
            them a second label is an error, whether it is in the same mask or in another.
    """

    def __init__(self, hand_values: Sequence[MaskValue] | None = None) -> None:
        self.hand_values = hand_values
        self._first_mask_with: dict[MaskValue, str] = {}

    def read(self, path: str) -> np.ndarray:
        mask = _open(path)
        if self.hand_values is not None and np.ndim(self.hand_values) == 2:
            colours = _colours(mask)
            matches = [(colours == colour).all(axis=2) for colour in self.hand_values]
            return np.any(matches, axis=0).astype(np.uint8)
        if self.hand_values is not None:
            return np.isin(_stored_values(mask), np.asarray(self.hand_values)).astype(np.uint8)
        pixels = _meaningful_pixels(mask)
        brightness = _brightness(pixels)
        peak = brightness.max()
        is_index_map = pixels.ndim == 2 and peak < _INDEX_LIMIT
        labels = _label_values(pixels, is_index_map)
        if len(labels) > 1:
            raise _two_labels_error(f'{path} has', labels)
        is_exact = Path(path).suffix.lower() == '.png'
        if labels and (is_index_map or (pixels.ndim == 3 and is_exact)):
            self._check_against_other_masks(labels[0], path)
        # Half-way, so that anti-aliasing and JPEG noise do not grow the hand.
        return (brightness > peak / 2).astype(np.uint8)

    def _check_against_other_masks(self, label: MaskValue, path: str) -> None:
        """A frame that shows only an object has one label too, but not that of the hands."""
        self._first_mask_with.setdefault(label, path)
        if len(self._first_mask_with) > 1:
            paths = ' and '.join(self._first_mask_with.values())
            raise _two_labels_error(f'{paths} have', list(self._first_mask_with))


def read_hand_mask(path: str, hand_values: Sequence[MaskValue] | None = None) -> np.ndarray:
    """Returns one mask as (H, W) uint8, with 1 on hands."""
    return HandMaskReader(hand_values).read(path)
