"""How much two (x1, y1, x2, y2) boxes overlap."""

from collections.abc import Sequence

Box = Sequence[float]


def _area(box: Box) -> float:
    return max(0.0, box[2] - box[0]) * max(0.0, box[3] - box[1])


def _shared_area(a: Box, b: Box) -> float:
    return _area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))


def iou(a: Box, b: Box) -> float:
    shared = _shared_area(a, b)
    return shared and shared / (_area(a) + _area(b) - shared)


def containment(a: Box, b: Box) -> float:
    """The share of the smaller box that lies in the other."""
    shared = _shared_area(a, b)
    return shared and shared / min(_area(a), _area(b))
