from operator import itemgetter
from typing import Any

import torch
from mmseg.registry import MODELS
from torch import Tensor, nn

from ...errors import InputError
from .hand_segmentor import HandSegmentor
from .monte_carlo import (
    Features,
    bytes_per_sample,
    dropout_layers,
    map_features,
    mean_and_variance,
    run_stages,
    sample_network,
)


@MODELS.register_module()
class BayesianSegmentor(HandSegmentor):
    """Predicts the mean and the variance of the hand probability under dropout (UMA's Eq. 3).

    Any backbone and head will do, if one of them has an `nn.Dropout` or `nn.Dropout2d`.

    Args:
        samples: T, the number of stochastic passes.
        seed: Every image is scored by the same T networks, which this picks.
        memory_mb: Samples run together as far as they fit in this much working memory.
    """

    def __init__(
        self, *, samples: int = 10, seed: int = 0, memory_mb: float = 1024, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if not any(dropout_layers(stage) for stage in self.stages()):
            raise InputError(
                'BayesianSegmentor found no dropout in the backbone, neck or decode head, so its '
                'uncertainty would be zero: set decode_head.dropout_ratio, or use HandSegmentor'
            )
        if samples < 2:
            raise InputError(f'a variance needs at least 2 samples, not {samples}')
        self.samples = samples
        self.seed = seed
        self.memory_mb = memory_mb
        self._sample_bytes_per_pixel: float | None = None

    def _split_stages(self) -> tuple[list[nn.Module], list[nn.Module]]:
        """The stages before the first dropout, and the rest."""
        stages = self.stages()
        first = next(i for i, stage in enumerate(stages) if dropout_layers(stage))
        return stages[:first], stages[first:]

    def training_passes(self, images: Tensor, count: int) -> list[Tensor]:
        shared, stochastic = self._split_stages()
        features = run_stages(shared, images)
        return [run_stages(stochastic, features) for _ in range(count)]

    def _estimate(self, images: Tensor) -> Tensor:
        shared, stochastic = self._split_stages()
        features = run_stages(shared, images)
        return torch.stack(
            [
                self._moments(stochastic, map_features(itemgetter((i, None)), features), image)
                for i, image in enumerate(images)
            ]
        )

    def _moments(self, stages: list[nn.Module], features: Features, image: Tensor) -> Tensor:
        size, device = image.shape[1:], image.device
        if self._sample_bytes_per_pixel is None:
            full_size_maps = 3 * 4  # logits, probabilities and deviations, in fp32
            network = bytes_per_sample(stages, features, device) / size.numel()
            self._sample_bytes_per_pixel = network + full_size_maps
        step = max(1, int(self.memory_mb * 2**20 / (self._sample_bytes_per_pixel * size.numel())))
        seeds = range(self.seed * self.samples, (self.seed + 1) * self.samples)
        outputs = (
            sample_network(stages, features, seeds[start : start + step], device)
            for start in range(0, self.samples, step)
        )
        probs = (self.hand_logits(output, size).sigmoid_() for output in outputs)
        return torch.stack(mean_and_variance(probs))
