from typing import Any

from mmdet.models.losses.utils import weight_reduce_loss
from mmdet.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F


def softmax_focal_loss(logits: Tensor, labels: Tensor, gamma: float) -> Tensor:
    """`-(1 - p)^gamma * log(p)` for each row, where p is the softmax of the true class."""
    cross_entropy = F.cross_entropy(logits.float(), labels, reduction='none')
    return (-(-cross_entropy).expm1()).pow(gamma) * cross_entropy


@MODELS.register_module()
class SoftmaxFocalLoss(nn.Module):
    """Unbiased Teacher's loss for the box classifier. mmdet's `FocalLoss` is sigmoid only.

    Args:
        gamma: The focusing exponent. With 0, the loss is cross-entropy.
        loss_weight: A factor for the whole loss.
    """

    def __init__(self, gamma: float = 1.5, loss_weight: float = 1.0) -> None:
        super().__init__()
        self.gamma = gamma
        self.loss_weight = loss_weight

    def forward(
        self,
        logits: Tensor,
        labels: Tensor,
        weight: Tensor | None = None,
        avg_factor: Any = None,
        reduction_override: str | None = None,
    ) -> Tensor:
        loss = softmax_focal_loss(logits, labels, self.gamma)
        reduction = reduction_override or 'mean'
        return self.loss_weight * weight_reduce_loss(loss, weight, reduction, avg_factor)
