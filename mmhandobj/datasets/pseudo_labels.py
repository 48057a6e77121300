"""How a pseudo-label and its weight share one 8-bit segmentation map.

A pixel holds `2 * level + label`, where its weight is `level / 126`. mmseg moves segmentation maps
by nearest neighbour and pads them with 255, so any transform that is right for a mask keeps both
aligned with the image, and padding gets no weight.
"""

import torch
from torch import Tensor

IGNORE = 255
_LEVELS = 126


def pack_pseudo_label(label: Tensor, weight: Tensor) -> Tensor:
    """Packs a 0/1 label and a weight in [0, 1] into uint8."""
    return (weight * _LEVELS).round().to(torch.uint8) * 2 + label.to(torch.uint8)


def unpack_pseudo_label(packed: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the label and the weight as floats."""
    valid = packed != IGNORE
    return (packed % 2 * valid).float(), packed // 2 * valid / _LEVELS
