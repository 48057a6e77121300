"""Monte Carlo dropout: reproducible samples of a network, and their moments (UMA's Eq. 3)."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ...utils.attributes import overridden

Features = Tensor | Sequence[Tensor]


def dropout_layers(module: nn.Module) -> list[nn.Dropout | nn.Dropout2d]:
    return [m for m in module.modules() if isinstance(m, nn.Dropout | nn.Dropout2d) and m.p > 0]


def map_features(function: Callable[[Tensor], Tensor], features: Features) -> Features:
    if isinstance(features, Tensor):
        return function(features)
    return [function(level) for level in features]


def run_stages(stages: Iterable[nn.Module], features: Any) -> Any:
    for stage in stages:
        features = stage(features)
    return features


class DropoutMasks:
    """Dropout masks for several Monte Carlo samples, each drawn from its own seed.

    A sample is therefore the same in any batch, and the global random state is left alone.

    Args:
        seeds: One for each sample.
        keep: Cache the masks, for more images of the same size.
    """

    def __init__(self, seeds: Sequence[int], device: torch.device, keep: bool = False) -> None:
        self.count = len(seeds)
        self.keep = keep
        self._generators = [torch.Generator(device).manual_seed(seed) for seed in seeds]
        self._kept: list[Tensor] = []

    def get(self, position: int, layer: nn.Dropout | nn.Dropout2d, x: Tensor) -> Tensor:
        """The masks, of 0 and 1 / (1 - p), for the `position`th dropout call of a forward pass."""
        if position < len(self._kept):
            return self._kept[position]
        shape = (x.shape[1], 1, 1) if isinstance(layer, nn.Dropout2d) else x.shape[1:]
        # Channels last, as the features are.
        masks = x.new_empty((self.count, *shape[1:], shape[0]))
        for mask, generator in zip(masks, self._generators, strict=True):
            mask.bernoulli_(1 - layer.p, generator=generator)
        if isinstance(layer, nn.Dropout2d):  # a product over one pixel is too short to vectorise
            masks = masks.repeat(1, 1, x.shape[3], 1)
        masks = masks.div_(1 - layer.p).movedim(-1, 1)
        if self.keep:
            self._kept.append(masks)
        return masks


def _broadcasts_samples(stage: nn.Module) -> bool:
    """Whether the stage can take one image and let its first dropout broadcast it to samples."""
    only_before_classifier = hasattr(stage, 'cls_seg') and dropout_layers(stage) == [stage.dropout]
    return getattr(stage, 'broadcasts_samples', only_before_classifier)


def sample_network(
    stages: Sequence[nn.Module], features: Features, masks: DropoutMasks, images: int = 1
) -> Any:
    """Runs, as one batch, several samples of one image or one sample of several `images`."""
    rows, positions = images * masks.count, itertools.count()

    def dropout(layer: nn.Dropout | nn.Dropout2d, x: Tensor) -> Tensor:
        if len(x) not in (images, rows):  # window attention folds its windows into the batch
            return dropout(layer, x.unflatten(0, (rows, -1))).flatten(0, 1)
        return x * masks.get(next(positions), layer, x)

    layers = [layer for stage in stages for layer in dropout_layers(stage)]
    with overridden(layers, 'forward', lambda layer: functools.partial(dropout, layer)):
        for stage in stages:
            if not _broadcasts_samples(stage):
                features = map_features(lambda x: x.expand(rows, *x.shape[1:]), features)
            features = stage(features)
    return features


def bytes_per_sample(stages: Sequence[nn.Module], features: Features, device: torch.device) -> int:
    """Estimates the memory of one sample, from the largest map that grows with their number."""
    sizes = [0]

    def record(module: nn.Module, inputs: Any, output: Any) -> None:
        if isinstance(output, Tensor) and len(output) > 1:
            sizes.append(output.numel() * output.element_size() // 2)

    hooks = [m.register_forward_hook(record) for stage in stages for m in stage.modules()]
    try:
        sample_network(stages, features, DropoutMasks((0, 1), device))
    finally:
        for hook in hooks:
            hook.remove()
    # Alive at once: a layer's input and output, a skip path, a dropout mask and pooling indices.
    return 8 * max(sizes)


def mean_and_variance(chunks: Iterable[Tensor]) -> tuple[Tensor, Tensor]:
    """The mean and variance (Eq. 3) over dimension 0 of all the chunks, which it overwrites.

    Sums are taken about the first sample: E[P^2] - E[P]^2 would cancel to noise where P is near 1.
    """
    count = 0
    for chunk in chunks:
        if count == 0:
            origin = chunk[0].clone()
            total, squares = torch.zeros_like(origin), torch.zeros_like(origin)
        deviations = chunk.sub_(origin)
        total += deviations.sum(0)
        squares += deviations.square_().sum(0)
        count += len(chunk)
    shift = total / count
    return origin + shift, (squares / count - shift.square()).clamp_(min=0)
