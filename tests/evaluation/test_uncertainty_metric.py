import numpy as np
import pytest
import torch
from scipy.stats import mannwhitneyu, spearmanr

from mmhandobj.evaluation import UncertaintyMetric
from mmhandobj.evaluation.uncertainty_metric import rank_correlation, risk_coverage_area


def scores(truth, probs, variance):
    metric = UncertaintyMetric()
    keys = 'gt_sem_seg', 'seg_logits', 'uncertainty'
    frames = zip(truth, probs, variance, strict=True)
    metric.process(None, [{k: dict(data=m) for k, m in zip(keys, f, strict=True)} for f in frames])
    return metric.compute_metrics(metric.results)


def test_pixel_auroc_equals_the_rank_statistic():
    truth, probs = torch.randint(2, (3, 1, 40, 40)), torch.rand(3, 1, 40, 40)
    wrong = (probs > 0.5) != truth
    variance = 10 ** (-8 * torch.rand(probs.shape) - 2 + wrong)
    wins = mannwhitneyu(variance[wrong], variance[~wrong]).statistic
    expected = wins / (wrong.sum() * (~wrong).sum()).item()
    found = scores(truth, probs, variance)
    assert found['model_pixel_AUROC'] == pytest.approx(expected, abs=0.002)
    assert found['softmax_pixel_AUROC'] == pytest.approx(0.5, abs=0.03)


def test_doubt_that_follows_the_errors_ranks_frames_best():
    truth, probs = torch.ones(2, 1, 4, 4).long(), torch.full((2, 1, 4, 4), 0.9)
    probs[1, 0, :2] = 0.001
    found = scores(truth, probs, torch.tensor([0, 0.1]).view(2, 1, 1, 1).expand_as(probs))
    assert found['model_frame_AURC'] == found['best_frame_AURC'] == 0.125
    assert found['random_frame_AURC'] == 0.25
    assert risk_coverage_area(np.array([0, 0.5]), np.array([1, 0])) == 0.375


def test_the_rank_correlation_is_spearmans_with_ties():
    first, noise = np.random.default_rng(0).integers(5, size=(2, 200))
    assert rank_correlation(first, first + noise) == pytest.approx(
        spearmanr(first, first + noise)[0]
    )
