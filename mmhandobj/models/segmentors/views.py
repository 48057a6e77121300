"""Monte Carlo samples over flips and scales, on top of those over dropout."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from ...datasets.transforms.geometric import size_with_area
from .hand_segmentor import HandSegmentor


@dataclass(frozen=True)
class Views:
    """Test-time augmentation for labelling.

    Args:
        scales: The image is scored at each of these factors of its size.
        flip: Each is also scored mirrored.
    """

    scales: Sequence[float] = (1.0,)
    flip: bool = False

    def estimate(self, model: HandSegmentor, images: Tensor) -> Tensor:
        """As `model.estimate`. The variance is that of all samples of all views."""
        size, estimates = images.shape[2:], []
        for scale in self.scales:
            view = images
            if scale != 1:
                multiple = getattr(model.backbone, 'stride', 1)
                scaled = size_with_area(size, size.numel() * scale**2, multiple)
                view = F.interpolate(images, scaled[::-1], mode='bilinear')
            maps = [model.estimate(view)]
            if self.flip:
                maps.append(model.estimate(view.flip(3)).flip(3))
            estimates += [F.interpolate(each, size, mode='bilinear') for each in maps]
        stacked = torch.stack(estimates)
        pooled = stacked.mean(0)
        pooled[:, 1] += (stacked[:, :, 0] - pooled[:, 0]).square().mean(0)
        return pooled
