"""COCO's `segmentation` values: polygons, or a run-length code that may be compressed."""

import cv2
import numpy as np
from pycocotools import mask as coco_mask


def decode_segmentation(segmentation: list | dict, shape: tuple[int, int]) -> np.ndarray:
    """The 0/1 uint8 mask that it describes, in an image of (height, width) `shape`."""
    if isinstance(segmentation, list):
        mask = np.zeros(shape, np.uint8)
        for polygon in segmentation:
            points = np.array(polygon, np.float32).reshape(-1, 2)
            cv2.fillPoly(mask, [points.round().astype(np.int32)], 1)
        return mask
    height, width = map(int, segmentation['size'])
    if (height, width) != tuple(shape):
        raise ValueError(f'it is {width}x{height}, but the image is {shape[1]}x{shape[0]}')
    code = dict(size=[height, width], counts=segmentation['counts'])
    if not isinstance(code['counts'], str):
        code = coco_mask.frPyObjects(dict(code, counts=[*map(int, code['counts'])]), height, width)
    return coco_mask.decode(code)
