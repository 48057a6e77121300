"""Resizing and warping that treat frames of any size and shape alike."""

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmengine.registry import TRANSFORMS

from ...structures.pseudo_labels import IGNORE


def resized(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resizes to (width, height) without aliasing, at a fraction of `INTER_AREA`'s cost."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return cv2.resize(image, size)


def size_with_area(shape: tuple[int, ...], pixels: float, multiple: int = 1) -> tuple[int, int]:
    """The (width, height) in whole multiples with about that area, and the aspect of `shape`."""
    height, width = shape[:2]
    scale = np.sqrt(pixels / (height * width)) / multiple
    return max(1, round(width * scale)) * multiple, max(1, round(height * scale)) * multiple


@TRANSFORMS.register_module()
class ResizeToArea(BaseTransform):
    """Resizes the image alone to about `pixels`, keeping its aspect. For testing and predicting.

    Args:
        pixels: The area of the result, as width times height.
        multiple: Both sides are rounded to a multiple of this, such as a ViT's patch size.
    """

    def __init__(self, pixels: int, multiple: int = 1) -> None:
        self.pixels = pixels
        self.multiple = multiple

    def transform(self, results: dict) -> dict:
        image = results['img']
        width, height = size_with_area(image.shape, self.pixels, self.multiple)
        return dict(
            results,
            img=resized(image, (width, height)),
            img_shape=(height, width),
            scale_factor=(width / image.shape[1], height / image.shape[0]),
        )


@TRANSFORMS.register_module()
class RandomWarp(BaseTransform):
    """Zooms, stretches, turns, flips and crops an image and its mask in one resampling.

    Args:
        size: (width, height) of the result.
        zoom: The range of the scale, where 1 gives the whole image the area of the result.
        stretch: Limits the change of aspect ratio, to the square root of this factor either way.
        degrees: The largest rotation.
        any_turn_prob: The share of images that are rotated by any angle instead.
    """

    def __init__(
        self,
        size: tuple[int, int],
        zoom: tuple[float, float] = (0.8, 1.8),
        stretch: float = 1.2,
        degrees: float = 25,
        any_turn_prob: float = 0.0,
    ) -> None:
        self.size = tuple(size)
        self.zoom = zoom
        self.stretch = stretch
        self.degrees = degrees
        self.any_turn_prob = any_turn_prob

    def _matrix(self, source: np.ndarray) -> np.ndarray:
        """A random 2x3 affine matrix, for an image whose (width, height) is `source`."""
        target, uniform = np.array(self.size), np.random.uniform
        zoom = np.exp(uniform(*np.log(self.zoom))) * np.sqrt(target.prod() / source.prod())
        scales = zoom * self.stretch ** (uniform(-0.5, 0.5) * np.array([1, -1]))
        degrees = 180 if uniform() < self.any_turn_prob else self.degrees
        turn = cv2.getRotationMatrix2D((0, 0), uniform(-degrees, degrees), 1)[:, :2]
        linear = turn * scales * [np.random.choice([-1, 1]), 1]
        centre = (source - 1 + uniform(-1, 1, 2) * np.abs(source - target / scales)) / 2
        return np.column_stack([linear, (target - 1) / 2 - linear @ centre])

    def transform(self, results: dict) -> dict:
        matrix = self._matrix(np.array(results['img'].shape[1::-1]))
        return dict(
            results,
            img=cv2.warpAffine(results['img'], matrix, self.size),
            gt_seg_map=cv2.warpAffine(
                results['gt_seg_map'],
                matrix,
                self.size,
                flags=cv2.INTER_NEAREST,
                borderValue=(IGNORE,),
            ),
            img_shape=self.size[::-1],
        )
