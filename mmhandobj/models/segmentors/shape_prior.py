"""UMA's hand-shape discriminator, Eq. 6 to 8."""

import itertools

import torch
from mmengine.model import BaseModule
from mmseg.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from ..losses.mask_losses import adversarial_bce
from ..overrides import call_frozen


def average_pool(maps: Tensor, side: int) -> Tensor:
    """Adaptive average pooling of (N, H, W) maps to (N, side, side), as two matrix products.

    Apple's MPS refuses torch's own unless H and W are multiples of `side`.
    """
    rows, columns = (F.adaptive_avg_pool1d(torch.eye(n), side).to(maps) for n in maps.shape[1:])
    return rows.T @ maps @ columns


@MODELS.register_module()
class HandShapePrior(BaseModule):
    """DCGAN's discriminator, which tells true masks from predicted ones at 64x64.

    Each loss reaches only the network that it is meant for, so their sum trains the segmentor and
    the discriminator with one optimiser and one backward pass.

    Args:
        channels: The width of the first layer. Each later one is twice as wide.
        loss_weight: The weight of the segmentor's adversarial term in source training; 1 in Eq. 6.
    """

    def __init__(self, channels: int = 64, loss_weight: float = 1.0) -> None:
        super().__init__(init_cfg=dict(type='Normal', layer='Conv2d', std=0.02))
        self.loss_weight = loss_weight
        widths = [channels * 2**i for i in range(4)]
        layers = [nn.Conv2d(1, channels, 4, 2, 1, bias=False), nn.LeakyReLU(0.2)]
        for narrow, wide in itertools.pairwise(widths):
            conv = nn.Conv2d(narrow, wide, 4, 2, 1, bias=False)
            layers += [conv, nn.BatchNorm2d(wide), nn.LeakyReLU(0.2)]
        self.layers = nn.Sequential(*layers, nn.Conv2d(widths[-1], 1, 4, bias=False))

    def forward(self, masks: Tensor) -> Tensor:
        """Maps (N, H, W) masks in [0, 1] to (N,) logits of being a true mask."""
        return self.layers(average_pool(masks, 64)[:, None] * 2 - 1).flatten()

    def discriminator_loss(self, masks: Tensor, probs: Tensor) -> Tensor:
        """Eq. 7: trains the discriminator to accept true `masks` and reject predicted `probs`."""
        # One batch, so that the running statistics describe what the layers saw in training.
        real, predicted = self(torch.cat([masks, probs.detach()])).chunk(2)
        return adversarial_bce(real, True) + adversarial_bce(predicted, False)

    def shape_loss(self, probs: Tensor) -> Tensor:
        """The adversarial term of Eq. 6 and 8, unweighted. Only `probs` gets its gradient."""
        return adversarial_bce(call_frozen(self, probs), True)
