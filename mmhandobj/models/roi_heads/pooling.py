"""RoIAlign for a CPU, where the usual kernel takes one channel at a time, on one thread."""

from collections.abc import Sequence

import torch
from mmcv.ops import RoIAlign
from mmdet.models import BaseRoIExtractor, SingleRoIExtractor
from torch import Tensor
from torch.nn import functional as F


def _taps(
    start: Tensor, end: Tensor, length: Tensor, bins: int, samples: int
) -> tuple[Tensor, Tensor]:
    """Along one axis, the (RoIs, bins, 2 * samples) cells that a bin reads, and their weights."""
    points = start + (end - start) * (torch.arange(bins * samples) + 0.5) / (bins * samples)
    inside = (points >= -1) & (points <= length)
    points = points.clamp(min=0).minimum(length - 1)
    cells = torch.stack([points.floor(), points.ceil()], dim=2).long()
    weights = torch.stack([1 - points.frac(), points.frac()], dim=2) * inside[..., None] / samples
    return cells.view(-1, bins, 2 * samples), weights.view(-1, bins, 2 * samples)


def _gathered(extractor: SingleRoIExtractor, maps: Sequence[Tensor], rois: Tensor) -> Tensor:
    """Each bin is a weighted sum of rows, in a table of the cells of all the levels."""
    layer, levels = extractor.roi_layers[0], extractor.map_roi_levels(rois, len(maps))
    rows = [level.permute(0, 2, 3, 1).flatten(0, 2) for level in maps]
    first_rows = torch.tensor([0, *map(len, rows)]).cumsum(0)[levels, None]
    height, width = torch.tensor([level.shape[2:] for level in maps])[levels].split(1, dim=1)
    strides = rois.new_tensor(extractor.featmap_strides)[levels, None]
    left, top, right, bottom = (rois[:, 1:] / strides - 0.5).split(1, dim=1)
    ys, y_weights = _taps(top, bottom, height, layer.output_size[0], layer.sampling_ratio)
    xs, x_weights = _taps(left, right, width, layer.output_size[1], layer.sampling_ratio)
    row_starts = (first_rows + rois[:, :1].long() * height * width)[..., None] + ys * width[:, None]
    cells = row_starts[:, :, None, :, None] + xs[:, None, :, None, :]
    weights = y_weights[:, :, None, :, None] * x_weights[:, None, :, None, :]
    pooled = F.embedding_bag(
        cells.flatten(3).flatten(0, 2),
        torch.cat(rows).to(rois.dtype),
        mode='sum',
        per_sample_weights=weights.flatten(3).flatten(0, 2),
    )
    return pooled.unflatten(0, cells.shape[:3]).permute(0, 3, 1, 2)


def pool_rois(extractor: BaseRoIExtractor, maps: Sequence[Tensor], rois: Tensor) -> Tensor:
    """Pools features for (N, 5) RoIs as `extractor` does, but faster on a CPU."""
    maps = maps[: extractor.num_inputs]
    if rois.is_cpu and len(rois) and type(extractor) is SingleRoIExtractor:
        layer = extractor.roi_layers[0]
        plain = type(layer) is RoIAlign and layer.aligned and layer.pool_mode == 'avg'
        if plain and layer.sampling_ratio > 0:
            return _gathered(extractor, maps, rois)
    return extractor(maps, rois)
