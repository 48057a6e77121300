"""Choosing the frames that are most worth labelling."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

_THUMBNAIL = (16, 12)


def doubtful_and_varied(
    doubts: Sequence[float], images: Iterable[np.ndarray], count: int
) -> list[int]:
    """The positions of up to `count` frames that the model is unsure of, and that differ.

    A frame is worth its doubt times its difference from the likest frame that is already chosen.
    A chosen frame's neighbours in time are left out, since a moving camera makes them look new.
    """
    small = np.array(
        [cv2.resize(each, _THUMBNAIL, interpolation=cv2.INTER_AREA) for each in images], float
    )
    positions, reach = np.arange(len(small)), len(small) // (3 * count)
    novelty, free = np.full(len(small), 255.0), np.ones(len(small), bool)
    chosen: list[int] = []
    while free.any() and len(chosen) < count:
        chosen.append(best := int(np.where(free, novelty * doubts, -1).argmax()))
        novelty = np.minimum(novelty, np.abs(small - small[best]).mean(axis=(1, 2, 3)))
        free &= (np.abs(positions - best) > reach) & (novelty > 0)
    return chosen
