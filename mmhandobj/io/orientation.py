"""Turning and mirroring a picture, as its tags or the user ask."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

_QUARTER_TURNS = {
    90: cv2.ROTATE_90_CLOCKWISE,
    180: cv2.ROTATE_180,
    270: cv2.ROTATE_90_COUNTERCLOCKWISE,
}
_EXIF = {
    2: (0, True),
    3: (180, False),
    4: (180, True),
    5: (90, True),
    6: (90, False),
    7: (270, True),
    8: (270, False),
}


class Orientation(NamedTuple):
    """A clockwise turn by `degrees`, from 0 to 359, and then an optional left-right flip."""

    degrees: int = 0
    mirror: bool = False

    @classmethod
    def from_exif(cls, code: int) -> 'Orientation':
        return cls(*_EXIF.get(code, ()))

    @classmethod
    def from_display_matrix(cls, matrix: Sequence[int]) -> 'Orientation':
        """Takes the nine values of a video's matrix, which maps (x, y) to (ax + cy, bx + dy)."""
        a, b, _, c, d, *_ = map(float, matrix)
        mirror = a * d - b * c < 0
        return cls(round(math.degrees(math.atan2(b, -a if mirror else a))) % 360, mirror)

    @property
    def swaps_axes(self) -> bool:
        return self.degrees % 180 == 90

    def apply(self, image: np.ndarray) -> np.ndarray:
        """Other angles than right ones keep the picture's size, as they do in FFmpeg."""
        if self.degrees in _QUARTER_TURNS:
            image = cv2.rotate(image, _QUARTER_TURNS[self.degrees])
        elif self.degrees:
            height, width = image.shape[:2]
            turn = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), -self.degrees, 1)
            image = cv2.warpAffine(image, turn, (width, height))
        return cv2.flip(image, 1) if self.mirror else image
