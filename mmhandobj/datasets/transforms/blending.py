"""What the mixing transforms share: the draw of lambda, and the blend."""

import abc

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmengine.dist import get_rank
from torch.utils.data import get_worker_info

from ...utils.errors import InputError


def blend(image: np.ndarray, other: np.ndarray, weight: float) -> np.ndarray:
    """Returns `weight * image + (1 - weight) * other`, with the type of `image`."""
    # OpenCV has no half-precision blend.
    work = image.astype(np.float32) if image.dtype == np.float16 else image
    other = other.astype(work.dtype, copy=False)
    mixed = cv2.addWeighted(work, weight, other, 1 - weight, 0)
    return mixed.astype(image.dtype, copy=False).reshape(image.shape)


class BaseMix(BaseTransform):
    """Decides whether to mix a sample, and draws its weight. Subclasses say with what.

    Args:
        alpha, beta: The sample's weight in the blend is drawn from Beta(alpha, beta).
        prob: The share of samples that are mixed.
    """

    def __init__(self, alpha: float, beta: float, prob: float) -> None:
        name = type(self).__name__
        if not (alpha > 0 and beta > 0):
            raise InputError(f'{name}: alpha and beta must be positive, not {alpha} and {beta}')
        if not 0 <= prob <= 1:
            raise InputError(f'{name}: prob must be between 0 and 1, not {prob}')
        self.alpha = alpha
        self.beta = beta
        self.prob = prob
        # Read now: a spawned loader worker is outside the process group.
        self._rank = get_rank()

    @abc.abstractmethod
    def mix(self, results: dict, weight: float, rng: np.random.Generator) -> dict:
        """Blends the sample, which keeps `weight`, with another image."""

    def transform(self, results: dict) -> dict:
        # mmengine gives numpy one seed on all ranks that load in the main process, and restarts
        # a worker's stream every epoch. The rank and torch's worker seed set those apart.
        worker = get_worker_info()
        rng = np.random.default_rng(
            [np.random.randint(2**31), self._rank, worker.seed if worker else 0]
        )
        if rng.random() >= self.prob:
            return results
        return self.mix(dict(results), rng.beta(self.alpha, self.beta), rng)

    def __repr__(self) -> str:
        return f'{type(self).__name__}(alpha={self.alpha}, beta={self.beta}, prob={self.prob})'
