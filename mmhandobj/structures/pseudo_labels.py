"""How a pseudo-label and its weight share one 8-bit segmentation map.

A pixel holds `2 * doubt + label`, where its weight is `1 - doubt / 126`. So a true 0/1 mask is a
pseudo-label of full weight, and both can share a batch. mmseg moves segmentation maps by nearest
neighbour and pads them with 255, so any transform that is right for a mask keeps label and weight
aligned with the image, and padding gets no weight.
"""

import torch
from torch import Tensor

IGNORE = 255
_LEVELS = 126


def pack_pseudo_label(label: Tensor, weight: Tensor) -> Tensor:
    """Packs a 0/1 label and a weight in [0, 1] into uint8."""
    return ((1 - weight) * _LEVELS).round().to(torch.uint8) * 2 + label.to(torch.uint8)


def unpack_pseudo_label(packed: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the label and the weight as floats."""
    valid = packed != IGNORE
    return ((packed & 1) * valid).float(), (1 - (packed >> 1) / _LEVELS) * valid
