from collections.abc import Sequence
from typing import Any, cast

import torch
from mmcv.cnn import ConvModule
from mmseg.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from .base import PyramidHandHead


@MODELS.register_module()
class LightHead(PyramidHandHead):
    """A narrow top-down decoder with channel dropout after each level.

    The backbone stays deterministic, so Monte Carlo inference repeats only these few layers.

    Args:
        in_channels: The channels of each input map, finest first.
        channels: The width of the decoder.
        dropout_ratio: The probability that a channel is dropped, after each level.
        upsample: A factor for each input. It makes a pyramid of a ViT's equally sized maps.
    """

    def __init__(
        self,
        in_channels: Sequence[int],
        channels: int = 48,
        dropout_ratio: float = 0.2,
        upsample: Sequence[int] | None = None,
        **kwargs: Any,
    ) -> None:
        kwargs.setdefault('norm_cfg', dict(type='BN'))
        super().__init__(in_channels, channels, dropout_ratio=dropout_ratio, **kwargs)
        self.upsample = upsample or [1] * len(in_channels)
        layer = dict(norm_cfg=self.norm_cfg, act_cfg=self.act_cfg)
        self.laterals = nn.ModuleList(ConvModule(c, channels, 1, **layer) for c in in_channels)
        self.fusions = nn.ModuleList(
            ConvModule(channels, channels, 3, padding=1, **layer) for _ in in_channels
        )
        self.to(memory_format=torch.channels_last)

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        return self.conv_seg(self.fused_features(inputs))

    def fused_features(self, inputs: Sequence[Tensor]) -> Tensor:
        """The decoder's last feature map, at the size of the finest input."""
        levels = zip(
            self._transform_inputs(inputs), self.upsample, self.laterals, self.fusions, strict=True
        )
        path = None
        for features, factor, lateral, fusion in reversed(list(levels)):
            features = lateral(features)
            if factor != 1:
                features = F.interpolate(features, scale_factor=factor, mode='bilinear')
            if path is not None:
                features = F.interpolate(path, features.shape[2:], mode='bilinear').add_(features)
            path = fusion(features)
            if self.dropout is not None:
                path = self.dropout(path)
        return cast(Tensor, path)
