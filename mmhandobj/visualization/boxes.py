"""Drawing every box with its side, contact state and link, to inspect labels or predictions."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..structures.detections import Detection, Hand
from .layout import put_label
from .shapes import colour_of, tint


def _centre(detection: Detection) -> tuple[int, int]:
    x1, y1, x2, y2 = map(round, detection.bbox)
    return (x1 + x2) // 2, (y1 + y2) // 2


def draw_boxes(
    image: np.ndarray, hands: Sequence[Hand], objects: Sequence[Detection], show_scores: bool = True
) -> np.ndarray:
    """Returns a copy of the image with the boxes. Left hands are blue, and right hands red."""
    picture, thickness = image.copy(), max(1, round(len(image) / 220))
    captions = []
    for detection in sorted([*hands, *objects], key=lambda detection: -detection.score):
        name, contact, link = detection.label, None, None
        if isinstance(detection, Hand):
            name, contact, link = detection.side or name, detection.contact, detection.object_index
        x1, y1, x2, y2 = map(round, detection.bbox)
        colour = colour_of(name)
        if detection.mask is not None:
            tint(picture, detection.mask, colour)
        cv2.rectangle(picture, (x1, y1), (x2, y2), colour, thickness)
        if link is not None:
            ends = _centre(detection), _centre(objects[link])
            cv2.line(picture, *ends, colour, thickness, cv2.LINE_AA)
            for end in ends:
                cv2.circle(picture, end, 2 * thickness, colour, cv2.FILLED, cv2.LINE_AA)
        words = name, contact, f'{detection.score:.2f}' if show_scores else None
        captions.append((' '.join(filter(None, words)), (x1, y1 - 16), colour))
    for caption in reversed(captions):  # the best score ends on top
        put_label(picture, *caption)
    return picture
