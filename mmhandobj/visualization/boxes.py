"""Drawing boxes, with each hand's side, contact state and link."""

from collections.abc import Sequence

import cv2
import numpy as np
from mmengine.structures import InstanceData

from ..structures.schema import CONTACTS, SIDES, UNKNOWN
from .layout import put_label

_SIDE_COLOURS = ((255, 150, 40), (70, 70, 255))
_CLASS_COLOURS = ((120, 220, 0), (0, 210, 255), (255, 120, 255), (255, 230, 80), (60, 140, 255))


def draw_boxes(
    image: np.ndarray, instances: InstanceData, classes: Sequence[str], score_thr: float = 0.3
) -> np.ndarray:
    """Draws true or predicted instances. Left hands are blue, and right hands red."""
    picture, thickness = image.copy(), max(1, round(len(image) / 220))
    boxes = getattr(instances.bboxes, 'tensor', instances.bboxes).round().int().tolist()
    labels = instances.labels.tolist()
    scores, sides, contacts, links = (
        instances[key].tolist() if key in instances else [default] * len(boxes)
        for key, default in dict(scores=1, sides=UNKNOWN, contacts=UNKNOWN, links=UNKNOWN).items()
    )
    centres = [((x1 + x2) // 2, (y1 + y2) // 2) for x1, y1, x2, y2 in boxes]
    captions = []
    for index, box in enumerate(boxes):
        if scores[index] < score_thr:
            continue
        words, colour = (
            [classes[labels[index]]],
            _CLASS_COLOURS[labels[index] % len(_CLASS_COLOURS)],
        )
        if sides[index] != UNKNOWN:
            words, colour = [SIDES[sides[index]]], _SIDE_COLOURS[sides[index]]
        if contacts[index] != UNKNOWN:
            words.append(CONTACTS[contacts[index]])
        if 'scores' in instances:
            words.append(f'{scores[index]:.2f}')
        cv2.rectangle(picture, box[:2], box[2:], colour, thickness)
        if links[index] != UNKNOWN and scores[links[index]] >= score_thr:
            ends = centres[index], centres[links[index]]
            cv2.line(picture, *ends, colour, thickness, cv2.LINE_AA)
            for end in ends:
                cv2.circle(picture, end, 2 * thickness, colour, cv2.FILLED, cv2.LINE_AA)
        captions.append((' '.join(words), (box[0], box[1] - 16), colour))
    for caption in reversed(captions):  # the best score ends on top
        put_label(picture, *caption)
    return picture
