"""Masks as COCO's compressed run-length encoding (RLE)."""

import cv2
import numpy as np
from pycocotools import mask as coco_mask


def encode_mask(mask: np.ndarray) -> dict:
    """Encodes an (H, W) bool mask as `{'size': [H, W], 'counts': str}`."""
    # pycocotools wants column-major order, which OpenCV makes several times faster than NumPy.
    code = coco_mask.encode(cv2.transpose(mask.view(np.uint8)).T)
    return dict(size=code['size'], counts=code['counts'].decode())
