"""UMA's hand-shape discriminator, Eq. 6 to 8."""

import itertools

import torch
from mmengine.model import BaseModule
from mmseg.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from ..losses.mask_losses import adversarial_bce
from ..overrides import call_frozen


@MODELS.register_module()
class HandShapePrior(BaseModule):
    """DCGAN's discriminator, which tells true masks from predicted ones at 64x64.

    Each loss reaches only the network that it is meant for, so their sum trains the segmentor and
    the discriminator with one optimiser and one backward pass.

    Args:
        loss_weight: Of the segmentor's adversarial term in source training; 1 in Eq. 6.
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
        return self.layers(F.adaptive_avg_pool2d(masks[:, None], 64) * 2 - 1).flatten()

    def discriminator_loss(self, masks: Tensor, probs: Tensor) -> Tensor:
        """Eq. 7."""
        # One batch, so that the running statistics describe what the layers saw in training.
        real, predicted = self(torch.cat([masks, probs.detach()])).chunk(2)
        return adversarial_bce(real, True) + adversarial_bce(predicted, False)

    def shape_loss(self, probs: Tensor) -> Tensor:
        """The second term of Eq. 6 and 8, unweighted. It changes nothing in the discriminator."""
        return adversarial_bce(call_frozen(self, probs), True)
