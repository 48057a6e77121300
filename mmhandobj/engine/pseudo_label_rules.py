"""Rules that turn a prediction into a pseudo-label and a weight for each pixel."""

import abc
import functools
from collections.abc import Iterable

import cv2
import numpy as np
import torch
from mmengine.dist import all_gather_object
from mmseg.registry import DATASETS, TASK_UTILS
from torch import Tensor
from torch.nn import functional as F

from ..utils.errors import InputError


class PseudoLabelRule(abc.ABC):
    """The interface of `UMAHook`'s `rule`."""

    def fit(self, probabilities: Iterable[Tensor], finished_rounds: int) -> None:  # noqa: B027
        """Lets the rule compute statistics of this rank's (H, W) predictions before each round.

        `probabilities` is lazy, so a rule that ignores it costs no forward pass.
        """

    def uncertainty(self, variance: Tensor) -> Tensor:
        """The paper's uncertainty U, before it is scaled to [0, 1]. The stop rule uses its mean."""
        return variance

    @abc.abstractmethod
    def __call__(self, probs: Tensor, variance: Tensor) -> tuple[Tensor, Tensor]:
        """Maps one image's (H, W) prediction to its label and weight."""


@TASK_UTILS.register_module()
class UncertaintyWeighting(PseudoLabelRule):
    """UMA's rule: the mean thresholded at 0.5, weighted by 1 - U, with U scaled to [0, 1].

    Args:
        measure: U is the `variance`, as in the paper, or the `deviation`, as in its code.
        threshold: A pixel is labelled hand above this probability. A lower one counters the
            tendency of models to find too little in a new domain.
    """

    def __init__(self, measure: str = 'variance', threshold: float = 0.5) -> None:
        if measure not in ('variance', 'deviation'):
            raise InputError(f"measure is 'variance' or 'deviation', not {measure!r}")
        self.measure = measure
        self.threshold = threshold

    def uncertainty(self, variance: Tensor) -> Tensor:
        return variance.sqrt() if self.measure == 'deviation' else variance

    def __call__(self, probs: Tensor, variance: Tensor) -> tuple[Tensor, Tensor]:
        uncertainty = self.uncertainty(variance)
        peak = uncertainty.max().clamp(min=torch.finfo(uncertainty.dtype).tiny)
        return probs > self.threshold, 1 - uncertainty / peak


def _class_frequencies(dataset: dict) -> Tensor:
    """(2, 64, 64): how often each place is background and hand, smoothed."""
    masks = DATASETS.build(dataset)
    small = (
        cv2.resize(masks[i]['gt_seg_map'].astype('f'), (64, 64), interpolation=cv2.INTER_AREA)
        for i in range(len(masks))
    )
    hands = torch.from_numpy(
        cv2.GaussianBlur(functools.reduce(np.add, small) / len(masks), (0, 0), 3)
    )
    return torch.stack([1 - hands, hands]).clamp(min=1e-4)


@TASK_UTILS.register_module()
class ClassBalancedSelection(PseudoLabelRule):
    """Keeps the most confident share of each class over the whole target, and ignores the rest.

    This is CBST (Zou et al. 2018). With a fixed half and `max_threshold=0.9`, it is BDL's rule.

    Args:
        share: The share of each class's pixels that is kept in the first round.
        growth: What each round adds to the share.
        max_share: The share grows no further than this.
        max_threshold: A pixel that scores this much is always kept.
        spatial_prior: A dataset of source masks. Scores are then weighted by how often the class
            is at that place.
    """

    def __init__(
        self,
        share: float = 0.2,
        growth: float = 0.05,
        max_share: float = 0.5,
        max_threshold: float = 1.0,
        spatial_prior: dict | None = None,
    ) -> None:
        self.share = share
        self.growth = growth
        self.max_share = max_share
        self.max_threshold = max_threshold
        self.prior = _class_frequencies(spatial_prior) if spatial_prior else torch.ones(2, 1, 1)

    def _scores(self, probs: Tensor) -> Tensor:
        prior = F.interpolate(self.prior[None].to(probs), probs.shape, mode='bilinear')[0]
        return torch.stack([1 - probs, probs]) * prior

    def fit(self, probabilities: Iterable[Tensor], finished_rounds: int) -> None:
        share = min(self.max_share, self.share + self.growth * finished_rounds)
        # Every 64th pixel gives the same quantiles, in 5 kB an image.
        ranked = [[np.empty(0, np.float32)] for _ in range(2)]
        for probs in probabilities:
            scores, labels = self._scores(probs)[:, ::8, ::8], probs[::8, ::8] > 0.5
            for label, values in enumerate(ranked):
                values.append(scores[label][labels == label].cpu().numpy())
        pooled = (np.concatenate(all_gather_object(np.concatenate(values))) for values in ranked)
        limits = [np.quantile(values, 1 - share) if len(values) else 1.0 for values in pooled]
        self.thresholds = torch.tensor(limits, dtype=torch.float32).clamp(max=self.max_threshold)

    def __call__(self, probs: Tensor, variance: Tensor) -> tuple[Tensor, Tensor]:
        margin, label = (self._scores(probs) / self.thresholds.to(probs)[:, None, None]).max(0)
        return label.bool(), (margin >= 1).float()
