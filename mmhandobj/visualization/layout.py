"""Captions and grids."""

from collections.abc import Sequence

import cv2
import numpy as np

_FONT = cv2.FONT_HERSHEY_SIMPLEX


def put_label(
    picture: np.ndarray,
    text: str,
    corner: tuple[int, int] = (0, 0),
    colour: tuple[int, int, int] = (255, 255, 255),
) -> np.ndarray:
    """Writes `text` on a black plate, in place, moved so that it stays inside the picture."""
    scale = max(0.4, len(picture) / 800)
    (width, height), descent = cv2.getTextSize(text, _FONT, scale, 1)
    left = max(0, min(corner[0], picture.shape[1] - width - 4))
    top = max(0, min(corner[1], picture.shape[0] - height - descent - 2))
    picture[top : top + height + descent + 2, left : left + width + 4] = 0
    cv2.putText(picture, text, (left + 2, top + height + 1), _FONT, scale, colour, 1, cv2.LINE_AA)
    return picture


def grid(pictures: Sequence[np.ndarray], columns: int, gap: int = 2) -> np.ndarray:
    """Lays pictures out row by row, on white."""
    height = max(picture.shape[0] for picture in pictures) + gap
    width = max(picture.shape[1] for picture in pictures) + gap
    rows = -(-len(pictures) // columns)
    sheet = np.full((rows * height - gap, columns * width - gap, 3), 255, np.uint8)
    for index, picture in enumerate(pictures):
        top, left = index // columns * height, index % columns * width
        sheet[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
    return sheet
