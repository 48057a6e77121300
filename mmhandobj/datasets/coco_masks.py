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
    if all(part.max(initial=0) <= 1 for part in parts) and any((part % 1).any() for part in parts):
        raise ValueError(
            'its segmentation lies within one pixel of the origin, so the coordinates seem to be '
            "normalised; multiply them by the image's width and height"
        )
    return [part.tolist() for part in parts if len(part) >= 6]


def parse_segmentation(value: Any) -> Segmentation | None:
    """Checks an annotation's `segmentation`. An empty one means unknown, and gives None."""
    if not value:
        return None
    if isinstance(value, dict):
        return _parse_rle(value) if value['counts'] else None
    return _parse_polygons(value) or None


def segmentation_corners(segmentation: Segmentation) -> list[float]:
    """The (x1, y1, x2, y2) box around it."""
    if isinstance(segmentation, dict):
        x, y, width, height = coco_mask.toBbox(segmentation).tolist()
        return [x, y, x + width, y + height]
    points = np.concatenate(segmentation).reshape(-1, 2)
    return [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()]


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


def _joined_through_a_slit(outline: np.ndarray, hole: np.ndarray) -> np.ndarray:
    """One ring that leaves the outline where the hole is nearest, goes round it, and returns."""
    gaps = np.linalg.norm(outline[:, None] - hole, axis=2)
    at, start = np.unravel_index(gaps.argmin(), gaps.shape)
    return np.concatenate([outline[: at + 1], hole[start:], hole[: start + 1], outline[at:]])


def _lies_within(ring: np.ndarray, outline: np.ndarray) -> bool:
    contour, points = outline.astype(np.float32), ring[:: max(1, len(ring) // 16)].tolist()
    return all(cv2.pointPolygonTest(contour, point, measureDist=True) >= -1 for point in points)


def join_holes(rings: list[np.ndarray]) -> list[np.ndarray]:
    """Turns (N, 2) rings, of which one inside another is a hole, into COCO's polygons.

    Those have no holes, so each hole is joined to its outline by a slit of no width.
    """
    polygons: dict[int, np.ndarray] = {}
    areas = [cv2.contourArea(ring.astype(np.float32)) for ring in rings]
    for index in sorted(range(len(rings)), key=lambda index: -areas[index]):
        ring = rings[index]
        around = next((i for i, each in polygons.items() if _lies_within(ring, each)), None)
        if around is None:
            polygons[index] = ring
        else:
            polygons[around] = _joined_through_a_slit(polygons[around], ring)
    return [polygons[index] for index in sorted(polygons)]


def trace_polygons(mask: np.ndarray, min_area: float) -> list[list[float]]:
    """A polygon for each region of a 0/1 uint8 mask, to within a pixel.

    Regions and holes of fewer than `min_area` pixels are left out.
    """
    contours = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    large = (contour for contour in contours if cv2.contourArea(contour) >= min_area)
    rings = (cv2.approxPolyDP(contour, 1, closed=True)[:, 0] for contour in large)
    return [each.ravel().tolist() for each in join_holes([r for r in rings if len(r) >= 3])]
