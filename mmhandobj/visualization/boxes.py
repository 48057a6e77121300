"""Drawing boxes, with each hand's side, contact state and link."""

import zlib
from collections.abc import Sequence

import cv2
import numpy as np

from ..structures.detections import Detection, Hand
from .layout import put_label

_COLOURS = dict(left=(255, 150, 40), right=(70, 70, 255), hand=(120, 220, 0), object=(0, 210, 255))
_OTHER_COLOURS = ((255, 120, 255), (255, 230, 80), (60, 140, 255))


def _colour(name: str) -> tuple[int, int, int]:
    return _COLOURS.get(name) or _OTHER_COLOURS[zlib.crc32(name.encode()) % len(_OTHER_COLOURS)]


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
        colour = _colour(name)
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
