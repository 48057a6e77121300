"""Results for the frames that the model did not see, from those before and after them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import cv2
import numpy as np

from ..structures.detections import Detection
from ..structures.frame import Frame
from ..structures.tracked_result import TrackedResult
from .boxes import Box, iou

Found = TypeVar('Found', bound=Detection)


def _moved_mask(mask: np.ndarray, source: Box, target: Box) -> np.ndarray:
    """Shifts a mask as the box's centre moves. An arm that reaches the frame's edge still does."""
    x, y = (round((target[i] + target[i + 2] - source[i] - source[i + 2]) / 2) for i in (0, 1))
    height, width = mask.shape
    borders = max(y, 0), max(-y, 0), max(x, 0), max(-x, 0)
    kept = mask.view(np.uint8)[borders[1] : height - borders[0], borders[3] : width - borders[2]]
    return cv2.copyMakeBorder(kept, *borders, cv2.BORDER_REPLICATE).view(bool)


def _moved(found: Found, later: Sequence[Detection], share: float, shape: tuple) -> Found:
    same = next((each for each in later if found.track and each.track == found.track), None)
    # A box that jumps has changed its shape, or has been missed; it has not moved.
    if same is None or iou(found.bbox, same.bbox) < 0.25:
        same = found
    x1, y1, x2, y2 = (a + share * (b - a) for a, b in zip(found.bbox, same.bbox, strict=True))
    mask = found.mask if found.mask is not None and found.mask.shape == shape else None
    if mask is not None and same is not found:
        mask = _moved_mask(mask, found.bbox, (x1, y1, x2, y2))
    return replace(found, bbox=(x1, y1, x2, y2), mask=mask)


def interpolate(frame: Frame, before: TrackedResult, after: TrackedResult) -> TrackedResult:
    """Boxes move in a straight line, and masks with them. All else stays as it was `before`."""
    start, time, end = (float(each.time or 0) for each in (before.frame, frame, after.frame))
    share, shape = (time - start) / (end - start) if end > start else 0, frame.image.shape[:2]
    return TrackedResult(
        frame,
        hands=[_moved(hand, after.hands, share, shape) for hand in before.hands],
        objects=[_moved(held, after.objects, share, shape) for held in before.objects],
        states=before.states,
        interpolated=True,
    )
