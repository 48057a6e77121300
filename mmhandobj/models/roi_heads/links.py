"""The geometry that ties a hand to its object. Boxes are (N, 4) corners."""

import torch
from torch import Tensor
from torch.nn import functional as F


def centres(boxes: Tensor) -> Tensor:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def sizes(boxes: Tensor) -> Tensor:
    return (boxes[:, 2:] - boxes[:, :2]).clamp(min=1).prod(dim=1).sqrt()


def encode_offsets(hands: Tensor, objects: Tensor, units: Tensor | float) -> Tensor:
    """(N, 3): the distance between the centres in `units` pixels, and its unit direction."""
    vectors = centres(objects) - centres(hands)
    return torch.cat([(vectors.norm(dim=1) / units)[:, None], F.normalize(vectors, dim=1)], dim=1)


def nearest_objects(
    hands: Tensor, offsets: Tensor, units: Tensor | float, objects: Tensor
) -> Tensor:
    """For each hand, the object whose centre is nearest to where its offset points."""
    targets = centres(hands) + (offsets[:, 0] * units)[:, None] * offsets[:, 1:]
    return (targets[:, None] - centres(objects)).square().sum(dim=2).argmin(dim=1)


def context_boxes(boxes: Tensor, ratio: float, limits: Tensor) -> Tensor:
    """Grows each side by `ratio` of the box, up to its (x, y) in `limits`."""
    margins = ratio * (boxes[:, 2:] - boxes[:, :2])
    far_corners = torch.minimum(boxes[:, 2:] + margins, limits)
    return torch.cat([(boxes[:, :2] - margins).clamp(min=0), far_corners], dim=1)
