from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from mmengine.evaluator import BaseMetric
from mmengine.registry import METRICS


@METRICS.register_module()
class BootstrapMetric(BaseMetric):
    """Adds a 95% confidence interval to each score of a metric, as `<name>_low` and `<name>_high`.

    It is the percentile bootstrap over images. Neighbouring frames of one video are not
    independent, so on those the interval is too narrow.

    Args:
        metric: The config of a metric that keeps one result for each image.
        resamples: How many times the test set is redrawn.
    """

    def __init__(self, metric: dict, resamples: int = 1000) -> None:
        self.metric = METRICS.build(metric)
        self.resamples = resamples
        super().__init__(prefix=self.metric.prefix)

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        self.metric.dataset_meta, self.metric.results = self.dataset_meta, self.results
        self.metric.process(data_batch, data_samples)

    def compute_metrics(self, results: list) -> dict[str, float]:
        rng, redrawn = np.random.default_rng(0), defaultdict(list)
        for _ in range(self.resamples):
            images = [results[index] for index in rng.integers(len(results), size=len(results))]
            for name, value in self.metric.compute_metrics(images).items():
                redrawn[name].append(value)
        scores = self.metric.compute_metrics(results)
        for name in list(scores):
            low, high = np.percentile(redrawn[name] or scores[name], [2.5, 97.5]).tolist()
            scores.update({f'{name}_low': low, f'{name}_high': high})
        return scores
