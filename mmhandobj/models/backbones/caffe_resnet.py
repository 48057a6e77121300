from typing import Any

from mmdet.models import ResNet
from mmdet.registry import MODELS
from torch import nn


@MODELS.register_module()
class CaffeResNet(ResNet):
    """mmdet's Caffe-style ResNet, with Caffe's max-pool as well: unpadded, and rounding up.

    It takes the arguments of mmdet's `ResNet`, except for `style`.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(style='caffe', **kwargs)
        self.maxpool = nn.MaxPool2d(3, stride=2, ceil_mode=True)
