"""A segmentor's predictions for the images of a target domain."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mmengine.dataset import pseudo_collate
from mmseg.structures import SegDataSample
from torch import Tensor

from ..models.segmentors import HandSegmentor
from ..models.segmentors.hand_segmentor import undo_padding_and_flip
from ..models.segmentors.views import Views


class Estimate(NamedTuple):
    """An image's data sample, with (H, W) hand probability and variance at the network's size."""

    sample: SegDataSample
    probs: Tensor
    variance: Tensor


def estimates(
    model: HandSegmentor, batches: Iterable[list[dict]], views: Views | None = None
) -> Iterator[Estimate]:
    """Yields an estimate for each pipeline output in the batches. Their sizes may differ."""
    for items in batches:
        for _, run in itertools.groupby(items, lambda item: item['inputs'].shape):
            batch = model.data_preprocessor(pseudo_collate([*run]), False)
            images = batch['inputs']
            estimated = views.estimate(model, images) if views else model.estimate(images)
            for maps, sample in zip(estimated, batch['data_samples'], strict=True):
                yield Estimate(sample, *undo_padding_and_flip(maps, sample.metainfo))
