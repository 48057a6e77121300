"""Rules that turn a prediction into a pseudo-label and a weight for each pixel."""

import torch
from mmseg.registry import TASK_UTILS
from torch import Tensor

from ..errors import InputError


@TASK_UTILS.register_module()
class UncertaintyWeighting:
    """UMA's rule: the mean thresholded at 0.5, weighted by 1 - U, with U scaled to [0, 1].

    Args:
        measure: U is the `variance`, as in the paper, or the `deviation`, as in its code.
    """

    def __init__(self, measure: str = 'variance') -> None:
        if measure not in ('variance', 'deviation'):
            raise InputError(f"measure is 'variance' or 'deviation', not {measure!r}")
        self.measure = measure

    def uncertainty(self, variance: Tensor) -> Tensor:
        """U before scaling. Its mean decides when adaptation stops."""
        return variance.sqrt() if self.measure == 'deviation' else variance

    def __call__(self, probs: Tensor, variance: Tensor) -> tuple[Tensor, Tensor]:
        """Maps one image's (H, W) prediction to its label and weight."""
        uncertainty = self.uncertainty(variance)
        peak = uncertainty.max().clamp(min=torch.finfo(uncertainty.dtype).tiny)
        return probs > 0.5, 1 - uncertainty / peak
