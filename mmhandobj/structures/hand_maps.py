"""A segmentor's result: the hand mask, and how uncertain each pixel is."""

from typing import NamedTuple

import cv2
import numpy as np
from torch import Tensor

# The standard deviation of a probability is at most 0.5, which this maps to 255.
LEVELS_PER_DEVIATION = 510


def uncertainty_levels(variance: np.ndarray) -> np.ndarray:
    """Maps a variance to its standard deviation as uint8, on one scale for all images."""
    return cv2.convertScaleAbs(np.sqrt(variance), alpha=LEVELS_PER_DEVIATION)


class HandMaps(NamedTuple):
    """Two (H, W) uint8 maps at the frame's size.

    Attributes:
        mask: 255 on hands, and 0 elsewhere.
        uncertainty: The standard deviation of the hand probability, where 255 stands for 0.5.
            None for a model that does not estimate it.
    """

    mask: np.ndarray
    uncertainty: np.ndarray | None

    @classmethod
    def from_probabilities(
        cls, probs: Tensor, variance: Tensor, shape: tuple[int, ...]
    ) -> 'HandMaps':
        """Resizes a network's (h, w) maps to an image of `shape`, and thresholds at 0.5."""
        # Resizing in 8 bits takes a quarter of the memory and the time of float32.
        levels = cv2.resize(cv2.convertScaleAbs(probs.cpu().numpy(), alpha=255), shape[1::-1])
        mask = cv2.threshold(levels, 127, 255, cv2.THRESH_BINARY)[1]
        return cls(mask, cv2.resize(uncertainty_levels(variance.cpu().numpy()), shape[1::-1]))
