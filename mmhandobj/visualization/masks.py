"""Drawing masks and uncertainty."""

import cv2
import numpy as np

from ..structures.hand_maps import uncertainty_levels

_HAND_COLOUR = (120, 220, 0)


def draw_mask(image: np.ndarray, mask: np.ndarray, truth: np.ndarray | None = None) -> np.ndarray:
    """Tints the predicted hand green, and outlines the true one in magenta."""
    tinted = cv2.transform(image, np.column_stack([np.eye(3), _HAND_COLOUR]) / 2)
    picture = cv2.copyTo(tinted, mask.astype(np.uint8, copy=False), image.copy())
    if truth is not None:
        contours, _ = cv2.findContours(
            (truth == 1).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
        )
        cv2.drawContours(picture, contours, -1, (255, 0, 255), max(1, len(image) // 300))
    return picture


def draw_uncertainty(variance: np.ndarray) -> np.ndarray:
    return cv2.applyColorMap(uncertainty_levels(variance), cv2.COLORMAP_INFERNO)
