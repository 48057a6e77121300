"""One picture of an input, as readers hand it to models."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np


@dataclass
class Frame:
    """A still image, or one frame of a video.

    Attributes:
        file: The path of its file, relative to the input. Empty for an array.
        index: Its number in the video, from 0. A still image has 0, and an array its position.
        image: (H, W, 3) uint8 in BGR order, upright.
        time: Seconds from the video's first frame. None for a still image or an array.
        stem: A relative path without a suffix that no other frame of the input has. The frame's
            output files are named after it.
    """

    file: str
    index: int
    image: np.ndarray
    time: Fraction | None
    stem: str
