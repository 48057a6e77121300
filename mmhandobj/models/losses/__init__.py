from .mask_losses import HandMaskLoss
from .softmax_focal_loss import SoftmaxFocalLoss

__all__ = ['HandMaskLoss', 'SoftmaxFocalLoss']
