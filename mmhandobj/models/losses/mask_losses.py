"""Losses on hand logits. Equation numbers are the UMA paper's."""

import torch
from mmseg.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F


def weighted_bce(logits: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    """Eq. 5: binary cross-entropy times `weights`, which is 1 - U, averaged over all pixels."""
    return F.binary_cross_entropy_with_logits(logits.float(), labels, weights)


def soft_dice(logits: Tensor, labels: Tensor, weights: Tensor, smoothing: float = 1.0) -> Tensor:
    """One minus the Dice overlap, averaged over the images of (N, H, W) maps.

    `smoothing` is in pixels. Where it is small, an image without hands punishes a trace of one as
    hard as a missed hand, and a model trained on many learns to find none.
    """
    probs = logits.float().sigmoid()
    overlap = (weights * probs * labels).sum((1, 2))
    total = (weights * (probs + labels)).sum((1, 2))
    return (1 - (2 * overlap + smoothing) / (total + smoothing)).mean()


def logit_of_mean(logits: Tensor) -> Tensor:
    """The logit of the mean probability over dimension 0; finite even where sigmoids saturate."""
    logits = logits.float()
    return F.logsigmoid(logits).logsumexp(0) - F.logsigmoid(-logits).logsumexp(0)


def adversarial_bce(logits: Tensor, real: bool) -> Tensor:
    """Cross-entropy of a discriminator's logits against the label `real` (Eq. 6 to 8)."""
    logits = logits.float()
    return F.binary_cross_entropy_with_logits(logits, torch.full_like(logits, real))


@MODELS.register_module()
class HandMaskLoss(nn.Module):
    """BCE plus `dice_weight` times Dice, for one-channel heads.

    mmseg's `DiceLoss` takes `ignore_index` for a class, and so would count padding as hand.

    Args:
        dice_weight: The weight of the Dice term. With 0, the loss is binary cross-entropy.
    """

    loss_name = 'loss_mask'

    def __init__(self, dice_weight: float = 0.0) -> None:
        super().__init__()
        self.dice_weight = dice_weight

    def forward(
        self, logits: Tensor, labels: Tensor, weight: Tensor | None = None, ignore_index: int = 255
    ) -> Tensor:
        """Takes (N, 1, H, W) logits and (N, H, W) labels."""
        weights = (labels != ignore_index).float()
        if weight is not None:
            weights = weights * weight
        maps = logits.squeeze(1), (labels == 1).float(), weights
        loss = weighted_bce(*maps)
        return loss + self.dice_weight * soft_dice(*maps) if self.dice_weight else loss
