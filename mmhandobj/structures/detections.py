"""A detector's result: hands, and the objects that they touch."""

from dataclasses import dataclass

import numpy as np


@dataclass(kw_only=True)
class Detection:
    """One box in a frame. Here and in `Hand`, None means that the model has no answer.

    Attributes:
        bbox: (x1, y1, x2, y2) in the frame's pixels.
        score: The model's confidence, from 0 to 1.
        label: The name of its class.
        mask: (H, W) bool at the frame's size.
        track: An id that lasts over frames. Only tracking gives one.
    """

    bbox: tuple[float, float, float, float]
    score: float
    label: str = 'object'
    mask: np.ndarray | None = None
    track: int | None = None


@dataclass(kw_only=True)
class Hand(Detection):
    """A hand's box, with what is known about the hand.

    Attributes:
        side: One of `schema.SIDES`.
        contact: One of `schema.CONTACTS`.
        object_index: The position, among the frame's objects, of the one that it touches.
        wearer: Whether it is the camera wearer's own hand.
        left_score: The probability that it is a left hand.
        contact_score: The probability that it touches an object.
        wearer_score: The probability that it is the wearer's.
    """

    label: str = 'hand'
    side: str | None = None
    contact: str | None = None
    object_index: int | None = None
    wearer: bool | None = None
    left_score: float | None = None
    contact_score: float | None = None
    wearer_score: float | None = None
