from typing import Any

import torch
from mmseg.registry import MODELS
from torch import Tensor, nn

from ...utils.errors import InputError
from .hand_segmentor import HandSegmentor
from .monte_carlo import (
    DropoutMasks,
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
        seed: Picks the T dropout masks, which are the same for every image.
        memory_mb: The working memory within which samples are batched together.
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
        self._kept_masks: tuple[Any, list[DropoutMasks]] = None, []

    def _split_stages(self) -> tuple[list[nn.Module], list[nn.Module]]:
        """The stages before the first dropout, and the rest."""
        stages = self.stages()
        first = next(i for i, stage in enumerate(stages) if dropout_layers(stage))
        return stages[:first], stages[first:]

    def training_passes(self, images: Tensor, count: int) -> list[Tensor]:
        shared, stochastic = self._split_stages()
        features = run_stages(shared, images)
        return [run_stages(stochastic, features) for _ in range(count)]

    def _samples_that_fit(self, stages: list[nn.Module], features: Features, images: Tensor) -> int:
        """How many samples fit in `memory_mb` at once."""
        pixels = images.shape[2:].numel()
        if self._sample_bytes_per_pixel is None:
            full_size_maps = 3 * 4  # logits, probabilities and deviations, in fp32
            network = bytes_per_sample(stages, _rows(features, 0, 1), images.device) / pixels
            self._sample_bytes_per_pixel = network + full_size_maps
        return max(1, int(self.memory_mb * 2**20 / (self._sample_bytes_per_pixel * pixels)))

    def _masks(self, images: Tensor, step: int) -> list[DropoutMasks]:
        """The dropout masks in groups of `step` samples, cached while the image size stays."""
        seeds = range(self.seed * self.samples, (self.seed + 1) * self.samples)
        # Masks are smaller than activations, so they can be cached if all the samples fit.
        keep = step >= self.samples or len(images) > 1
        key = seeds, step, keep, images.shape[1:], images.device, self.predict_in_half
        if not keep or key != self._kept_masks[0]:
            chunks = (seeds[start : start + step] for start in range(0, self.samples, step))
            self._kept_masks = key, [DropoutMasks(chunk, images.device, keep) for chunk in chunks]
        return self._kept_masks[1]

    def _estimate(self, images: Tensor) -> Tensor:
        shared, stochastic = self._split_stages()
        features, size = run_stages(shared, images), images.shape[2:]
        capacity = self._samples_that_fit(stochastic, features, images)
        # Many images are batched one sample at a time; a single image batches its samples.
        group, step = (capacity, 1) if min(len(images), capacity) > 2 else (1, capacity)
        estimates = []
        for start in range(0, len(images), group):
            part, count = _rows(features, start, group), len(images[start : start + group])
            outputs = (
                sample_network(stochastic, part, masks, count)
                for masks in self._masks(images[:group], step)
            )
            probs = (self.hand_logits(x, size).sigmoid_().view(-1, count, *size) for x in outputs)
            estimates.append(torch.stack(mean_and_variance(probs), dim=1))
        return torch.cat(estimates)

    def __getstate__(self) -> dict:
        return dict(vars(self), _kept_masks=(None, []))  # generators cannot be copied


def _rows(features: Features, start: int, count: int) -> Features:
    return map_features(lambda x: x[start : start + count], features)
