"""Colour, blur and erasing: changes that move no pixel."""

from collections.abc import Sequence

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmengine.registry import TRANSFORMS

_LUMA_BGR = np.array([0.114, 0.587, 0.299])
_GREY = np.tile(_LUMA_BGR, (3, 1))


def _jitter_colour(image: np.ndarray, strength: float, hue: float) -> np.ndarray:
    """Brightness, contrast, saturation and hue, folded into one affine map of the colours."""
    brightness, contrast, saturation = np.random.uniform(1 - strength, 1 + strength, 3)
    angle = 2 * np.pi * np.random.uniform(-hue, hue)
    hue_rotation = cv2.Rodrigues(np.full(3, angle / np.sqrt(3)))[0]
    matrix = hue_rotation @ (saturation * np.eye(3) + (1 - saturation) * _GREY)
    offset = np.full(3, (1 - contrast) * (_LUMA_BGR @ cv2.mean(image)[:3]))
    return cv2.transform(image, brightness * np.column_stack([contrast * matrix, offset]))


def _relight(image: np.ndarray, cast: float) -> np.ndarray:
    """Applies a random gain to each channel, and a random gamma."""
    gains, gamma = np.exp(np.random.uniform(-cast, cast, 3)), np.exp(np.random.uniform(-0.4, 0.4))
    curves = 255 * np.linspace(0, 1, 256)[:, None, None] ** gamma * gains / gains.max()
    return cv2.LUT(image, curves.round().astype(np.uint8))


def _erase(image: np.ndarray, area: tuple[float, float], ratio: tuple[float, float]) -> None:
    height, width = image.shape[:2]
    pixels = height * width * np.random.uniform(*area)
    aspect = np.exp(np.random.uniform(*np.log(ratio)))
    h = min(height, round(np.sqrt(pixels * aspect)))
    w = min(width, round(np.sqrt(pixels / aspect)))
    top, left = np.random.randint(height - h + 1), np.random.randint(width - w + 1)
    image[top : top + h, left : left + w] = np.random.randint(0, 256, (h, w, 3), np.uint8)


@TRANSFORMS.register_module()
class PhotometricJitter(BaseTransform):
    """Colour jitter, greyscale, blur and noise-filled erasures of a BGR image.

    The defaults are Unbiased Teacher's strong view, less its erasures.

    Args:
        strength: Brightness, contrast and saturation are scaled by 1 +- this.
        hue: The largest hue shift, as a share of the colour circle.
        colour_prob: The share of images that get those four changes.
        grey_prob: The share of images that become grey.
        blur_prob: The share of images that get a Gaussian blur.
        blur_sigma: The range of the blur's standard deviation, in pixels.
        erasures: Rectangles to fill with noise. Each is a dict of its `prob`, the range of its
            `area` as a share of the image, and the range of its aspect `ratio`.
        cast: Half of the images get a colour cast, of up to this much in each channel's log gain.
    """

    def __init__(
        self,
        strength: float = 0.4,
        hue: float = 0.1,
        colour_prob: float = 0.8,
        grey_prob: float = 0.2,
        blur_prob: float = 0.5,
        blur_sigma: tuple[float, float] = (0.1, 2.0),
        erasures: Sequence[dict] = (),
        cast: float = 0.0,
    ) -> None:
        self.strength = strength
        self.hue = hue
        self.colour_prob = colour_prob
        self.grey_prob = grey_prob
        self.blur_prob = blur_prob
        self.blur_sigma = blur_sigma
        self.erasures = erasures
        self.cast = cast

    def transform(self, results: dict) -> dict:
        image = results['img'].copy()
        if np.random.rand() < self.colour_prob:
            image = _jitter_colour(image, self.strength, self.hue)
        if np.random.rand() < self.grey_prob:
            image = cv2.transform(image, _GREY)
        if self.cast and np.random.rand() < 0.5:
            image = _relight(image, self.cast)
        if np.random.rand() < self.blur_prob:
            image = cv2.GaussianBlur(image, (0, 0), np.random.uniform(*self.blur_sigma))
        for erasure in self.erasures:
            if np.random.rand() < erasure['prob']:
                _erase(image, erasure['area'], erasure['ratio'])
        results['img'] = image
        return results
