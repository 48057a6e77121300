"""COCO's `segmentation` values: polygons, or a run-length encoding (RLE) that may be compressed."""

from typing import Any

import cv2
import numpy as np
from pycocotools import mask as coco_mask

# Polygons as `[[x, y, x, y, ...], ...]`, or a compressed RLE as `dict(size=[h, w], counts='...')`.
Segmentation = list[list[float]] | dict


def _parse_rle(rle: dict) -> dict:
    height, width = (int(float(side)) for side in rle['size'])
    counts = rle['counts']
    if not isinstance(counts, str):
        runs = [int(float(run)) for run in counts]
        if sum(runs) != height * width or min(runs) < 0:
            raise ValueError(f'the runs of its segmentation do not add up to {width}x{height}')
        compressed = coco_mask.frPyObjects(dict(size=[height, width], counts=runs), height, width)
        counts = compressed['counts'].decode()
    return dict(size=[height, width], counts=counts)


def _parse_polygons(polygons: list) -> list[list[float]]:
    parts = [np.array(polygon, float).ravel() for polygon in polygons]
    # Converters often leave out the outer list, and give one polygon's numbers or points.
    if all(len(part) <= 2 for part in parts):
        parts = [np.concatenate(parts)]
    if any(len(part) % 2 or not np.isfinite(part).all() for part in parts):
        raise ValueError('a polygon of its segmentation is not a list of x, y pairs')
    return [part.tolist() for part in parts if len(part) >= 6]


def parse_segmentation(value: Any) -> Segmentation | None:
    """Checks an annotation's `segmentation`. An empty one means unknown, and gives None."""
    if not value:
        return None
    if isinstance(value, dict):
        return _parse_rle(value) if value['counts'] else None
    return _parse_polygons(value) or None


def decode_segmentation(segmentation: Segmentation, shape: tuple[int, int]) -> np.ndarray:
    """The 0/1 uint8 mask that it describes, in an image of (height, width) `shape`."""
    if isinstance(segmentation, list):
        mask = np.zeros(shape, np.uint8)
        for polygon in segmentation:  # filled together, their overlaps would be holes
            points = np.array(polygon, np.float32).reshape(-1, 2)
            cv2.fillPoly(mask, [points.round().astype(np.int32)], (1,))
        return mask
    height, width = segmentation['size']
    if (height, width) != tuple(shape):
        raise ValueError(f'it is {width}x{height}, but the image is {shape[1]}x{shape[0]}')
    return coco_mask.decode(segmentation)
