"""The rows of YOLO's label files, whose columns after the class differ from task to task."""

import numpy as np

from .base import Box, box_iou

# A box and a hand's 21 keypoints, each as x and y.
_HAND_POSE_COLUMNS = 4 + 2 * 21
# A polygon stays under this, because its first point would be the centre of the box.
_TIGHT_FIT = 0.55


def _box_corners(values: np.ndarray) -> np.ndarray:
    centre, extent = values[:4].reshape(2, 2)
    return np.concatenate([centre - extent / 2, centre + extent / 2])


def _bounds(points: np.ndarray) -> np.ndarray:
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def _lie_near(points: np.ndarray, corners: np.ndarray) -> bool:
    margin = 0.2 * (corners[2:] - corners[:2])
    return bool(((points >= corners[:2] - margin) & (points <= corners[2:] + margin)).all())


def _keypoint_fit(values: np.ndarray) -> float:
    """Read as a box and keypoints, the IoU of the two; or 0, if the row cannot be that."""
    box, fits = _box_corners(values), [0.0]
    if box.min() < -0.02 or box.max() > 1.02:
        return 0.0
    # Keypoints have a visibility or not. A confidence may follow, and is cut off here.
    for width in (2, 3):
        count = (len(values) - 4) // width
        points = values[4 : 4 + count * width].reshape(count, width)[:, :2]
        points = points[(points > 0).any(axis=1)]  # unlabelled ones are at the origin
        if len(points) and _lie_near(points, box):
            fit = max(box_iou(_bounds(points).tolist(), box.tolist()), 0.01)
            # In a polygon, the "width and height" are one more point among the others.
            if fit > _TIGHT_FIT or not _lie_near(values[2:4], _bounds(points)):
                fits.append(fit)
    return max(fits)


def _has_visibility_flags(values: np.ndarray) -> bool:
    return (len(values) - 4) % 3 == 0 and np.isin(values[6::3], (0, 1, 2)).all().item()


def infer_row_format(rows: list[np.ndarray]) -> str | None:
    """`'box'` if the long rows of a set start with a box, `'polygon'` if not, None if unclear."""
    rows = [row for row in rows if len(row) >= 6]
    lengths = {len(row) for row in rows}
    if len(lengths) != 1:  # only polygons vary in length
        return 'polygon'
    (length,) = lengths
    if length == 6:  # a triangle, or a box with a confidence and a track id
        return None if all(row[5] >= 1 for row in rows) else 'polygon'
    if all(map(_has_visibility_flags, rows)):
        return 'box'
    if length in (8, 9):  # the corners of a rotated box
        return 'polygon'
    fit = np.median([_keypoint_fit(row) for row in rows[:1000]])
    if fit > _TIGHT_FIT:
        return 'box'
    return 'polygon' if fit == 0 and length != _HAND_POSE_COLUMNS else None


def row_to_box(name: str, values: np.ndarray, row_format: str, size: tuple[int, int]) -> Box:
    """`values` are the columns after the class, and `size` is the image's (width, height)."""
    if row_format == 'box' or len(values) < 6:
        points, outline = _box_corners(values).reshape(2, 2), None
        corners = (points * size).ravel()
    else:
        points = values[: len(values) // 2 * 2].reshape(-1, 2)  # less a confidence
        corners = _bounds(points * size)
        # Four points may be a rotated box, which is no outline.
        outline = [(points * size).ravel().tolist()] if len(points) > 4 else None
    if points.max() > 2:
        raise ValueError('its coordinates are not shares of the image, from 0 to 1')
    return Box(name, corners.tolist(), segmentation=outline)
