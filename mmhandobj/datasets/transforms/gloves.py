"""Synthetic gloves, painted onto labelled hands."""

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmengine.registry import TRANSFORMS

from ...structures.schema import HAND


def glove_region(hand: np.ndarray, length: float) -> np.ndarray:
    """The end of a 0/1 hand-and-arm mask that a glove covers, `length` palm radii long.

    The arm enters at the image's border, or from below, so the fingertips are farthest from there.
    """
    points = cv2.findNonZero(hand).reshape(-1, 2)
    height, width = hand.shape
    at_border = ((points <= 1) | (points >= (width - 2, height - 2))).any(axis=1)
    entry = points[at_border].mean(axis=0) if at_border.any() else (width / 2, height)
    reach = np.linalg.norm(points - entry, axis=1)
    palm_radius = cv2.distanceTransform(np.pad(hand, 1), cv2.DIST_L2, 3).max()
    x, y = points[reach >= reach.max() - length * palm_radius].T
    region = np.zeros_like(hand)
    region[y, x] = 1
    return region


def _random_glove_colour() -> np.ndarray:
    """BGR. Two in five are black, grey or white, as work gloves and latex ones are."""
    hue, value = np.random.uniform(0, 360), np.random.uniform(30, 230)
    saturation = np.random.uniform(*((0, 0.12) if np.random.rand() < 0.4 else (0.3, 0.9)))
    return cv2.cvtColor(np.array([[[hue, saturation, value]]], 'f'), cv2.COLOR_HSV2BGR)[0, 0]


def paint_gloves(image: np.ndarray, region: np.ndarray) -> np.ndarray:
    """Gives the 0/1 region one random colour and a random weave, and keeps its shading."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.float32) + 8
    shading = (grey / cv2.mean(grey, region)[0]) ** np.random.uniform(0.5, 1.2)
    cells = np.random.randint(8, 120)
    weave = cv2.resize(np.random.randn(cells, cells).astype('f'), image.shape[1::-1])
    shading *= 1 + np.random.uniform(0, 0.45) ** 2 * weave
    glove = cv2.convertScaleAbs(cv2.transform(shading, _random_glove_colour()[:, None]))
    alpha = cv2.blur(region.astype(np.float32), (3, 3))
    return cv2.blendLinear(glove, image, alpha, 1 - alpha)


def _hand_masks(results: dict) -> list[np.ndarray]:
    if 'gt_masks' in results:
        masks = results['gt_masks'].masks[results['gt_bboxes_labels'] == HAND]
        return [mask for mask in masks if mask.any()]
    count, parts = cv2.connectedComponents((results['gt_seg_map'] == 1).astype(np.uint8))
    return [(parts == part).astype(np.uint8) for part in range(1, count)]


@TRANSFORMS.register_module()
class RandomGloves(BaseTransform):
    """Recolours hands as if they wore gloves, since few labelled hands do. Labels stay the same.

    It follows `LoadHandMask` or `LoadHandAnnotations(with_mask=True)`.

    Args:
        prob: The share of images whose hands get gloves.
        length: The range of a glove's length from the fingertips, in radii of the palm.
    """

    def __init__(self, prob: float = 0.2, length: tuple[float, float] = (3.0, 5.5)) -> None:
        self.prob = prob
        self.length = length

    def transform(self, results: dict) -> dict:
        if np.random.rand() >= self.prob or not (hands := _hand_masks(results)):
            return results
        length = np.random.uniform(*self.length)
        region = np.max([glove_region(hand, length) for hand in hands], axis=0)
        return dict(results, img=paint_gloves(results['img'], region))
