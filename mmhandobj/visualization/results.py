"""The overlay of a frame's result."""

import cv2
import numpy as np

from ..structures.frame_result import FrameResult
from .hands import draw_hands
from .layout import put_label
from .masks import draw_mask


def draw_result(result: FrameResult) -> np.ndarray:
    """Draws a detector's hands and objects, or a segmentor's mask beside its uncertainty."""
    image, maps = result.frame.image, result.maps
    if maps is None:
        return draw_hands(image, result.hands, result.objects)
    panels = [draw_mask(image, maps.mask)]
    if maps.uncertainty is not None:
        heat = cv2.applyColorMap(maps.uncertainty, cv2.COLORMAP_INFERNO)
        panels.append(put_label(heat, 'uncertainty'))
    return cv2.hconcat(panels)
