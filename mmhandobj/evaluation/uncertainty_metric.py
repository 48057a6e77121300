"""Whether uncertainty points at the errors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from mmengine.evaluator import BaseMetric
from mmseg.registry import METRICS
from torch import Tensor

from ..structures.pseudo_labels import IGNORE

_BINS, _SMALLEST = 256, 1e-16
# Between the pixels that are ranked. It is prime, so that they do not line up in columns.
_STEP = 499


def frame_doubt(probs: Tensor, variance: Tensor) -> float:
    """The deviation summed over a frame, as a share of that plus the hand area. It is in [0, 1].

    IoU's error is relative to the hand's size too. A sure, empty frame gets 0.
    """
    deviation = variance.sqrt().mean()
    return float(deviation / (deviation + probs.mean() + 1e-3))


def auroc(negatives: np.ndarray, positives: np.ndarray) -> float:
    """From the histograms of a score, lowest bin first. Ties count half."""
    pairs = negatives.sum() * positives.sum()
    wins = positives @ (negatives.cumsum() - negatives / 2)
    return float(wins / pairs) if pairs else float('nan')


def risk_coverage_area(errors: np.ndarray, doubts: np.ndarray) -> float:
    """The mean error of the k surest frames, averaged over k."""
    kept = errors[np.argsort(doubts, kind='stable')]
    return float(np.mean(kept.cumsum() / np.arange(1, len(kept) + 1)))


def rank_correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Spearman's. Importing `scipy.stats` for it would add 0.2 s to every command."""
    ranks = []
    for values in (first, second):
        ordered = np.sort(values)
        ranks.append(ordered.searchsorted(values, 'left') + ordered.searchsorted(values, 'right'))
    return float(np.corrcoef(ranks)[0, 1])


def _histograms(variance: Tensor, wrong: Tensor) -> np.ndarray:
    """(2, bins) counts of right and of wrong pixels, by the logarithm of their variance."""
    level = 1 - variance.clamp(_SMALLEST, 0.5).log() / np.log(_SMALLEST)
    bins = (level * _BINS).long().clamp(min=0) + _BINS * wrong
    return bins.bincount(minlength=2 * _BINS).view(2, _BINS).cpu().numpy()


@METRICS.register_module()
class UncertaintyMetric(BaseMetric):
    """Scores the `model`'s uncertainty, and beside it the `softmax`'s p(1 - p).

    `pixel_AUROC` is the chance that a wrong pixel is less certain than a right one. `frame_AURC`
    is the area under the risk-coverage curve of 1 - IoU, with frames ranked by `frame_doubt`; lower
    is better, between `best_frame_AURC` and `random_frame_AURC`. `rank_correlation` is Spearman's,
    between the two uncertainties of a pixel: near 1, sampling adds nothing to the softmax.
    """

    default_prefix = 'uncertainty'

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for sample in data_samples:
            valid = sample['gt_sem_seg']['data'] != IGNORE
            truth, probs, variance = (
                sample[key]['data'][valid] for key in ('gt_sem_seg', 'seg_logits', 'uncertainty')
            )
            wrong = (probs > 0.5) != truth
            result: dict = dict(
                error=float(wrong.sum() / (wrong | (truth == 1)).sum().clamp(min=1))
            )
            for name, values in dict(model=variance, softmax=probs * (1 - probs)).items():
                result[name] = _histograms(values, wrong), frame_doubt(probs, values)
            result['pixels'] = (
                torch.stack([variance, probs * (1 - probs)])[:, ::_STEP].cpu().numpy()
            )
            self.results.append(result)

    def compute_metrics(self, results: list[dict]) -> dict[str, float]:
        errors, scores = np.array([result['error'] for result in results]), {}
        for name in ('model', 'softmax'):
            histograms, doubts = zip(*(result[name] for result in results), strict=True)
            scores[f'{name}_pixel_AUROC'] = auroc(*np.sum(histograms, axis=0, dtype=float))
            scores[f'{name}_frame_AURC'] = risk_coverage_area(errors, np.array(doubts))
        pixels = np.concatenate([result['pixels'] for result in results], axis=1)
        scores['rank_correlation'] = rank_correlation(*pixels)
        best = risk_coverage_area(errors, errors)
        return dict(scores, best_frame_AURC=best, random_frame_AURC=float(errors.mean()))
