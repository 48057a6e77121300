"""The RefineNet decoder (Lin et al. 2017), as UMA uses it: 3x3 convolutions, no normalisation."""

from collections.abc import Sequence
from typing import Any

import torch
from mmseg.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from .base import PyramidHandHead


def _conv(in_channels: int, out_channels: int, bias: bool = False) -> nn.Conv2d:
    return nn.Conv2d(in_channels, out_channels, 3, padding=1, bias=bias)


def _dropout(ratio: float) -> nn.Module:
    return nn.Dropout(ratio) if ratio else nn.Identity()


class ResidualConvUnit(nn.Module):
    def __init__(self, channels: int, dropout: float) -> None:
        super().__init__()
        self.conv1 = _conv(channels, channels, bias=True)
        self.conv2 = _conv(channels, channels)
        self.dropout = _dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        return self.dropout(x + self.conv2(self.conv1(x.relu()).relu_()))


class ChainedResidualPooling(nn.Module):
    def __init__(self, channels: int, stages: int = 4) -> None:
        super().__init__()
        self.convs = nn.ModuleList(_conv(channels, channels) for _ in range(stages))

    def forward(self, x: Tensor) -> Tensor:
        pooled = x
        for conv in self.convs:
            pooled = conv(F.max_pool2d(pooled, 5, stride=1, padding=2))
            x = x + pooled
        return x


class RefineBlock(nn.Module):
    """One level: input RCUs, fusion with the deeper level, chained pooling, output RCUs."""

    def __init__(
        self,
        in_channels: int,
        channels: int,
        deeper_channels: int | None,
        input_dropout: float,
        rcu_dropout: float,
    ) -> None:
        super().__init__()
        self.dropout = _dropout(input_dropout)
        self.reduce = _conv(in_channels, channels)
        self.input_units = self._units(2, channels, rcu_dropout)
        if deeper_channels is not None:
            self.fuse_own = _conv(channels, channels)
            self.fuse_deeper = _conv(deeper_channels, channels)
        self.pooling = ChainedResidualPooling(channels)
        self.output_units = self._units(3, channels, rcu_dropout)

    @staticmethod
    def _units(count: int, channels: int, dropout: float) -> nn.Sequential:
        return nn.Sequential(*(ResidualConvUnit(channels, dropout) for _ in range(count)))

    def forward(self, features: Tensor, deeper: Tensor | None) -> Tensor:
        x = self.input_units(self.reduce(self.dropout(features)))
        if deeper is not None:
            x = self.fuse_own(x) + F.interpolate(
                self.fuse_deeper(deeper), x.shape[2:], mode='bilinear', align_corners=True
            )
        return self.output_units(self.pooling(x.relu()))


@MODELS.register_module()
class RefineNetHead(PyramidHandHead):
    """RefineNet, twice as wide at the deepest level. All dropout is element-wise.

    Args:
        in_channels: The channels of each backbone map, finest first.
        channels: The width of the decoder.
        rcu_dropout: After every residual conv unit, where the UMA paper puts it.
        input_dropout: On the two deepest backbone maps, as in the released code.
        dropout_ratio: Before the classifier, as in the released code.
    """

    def __init__(
        self,
        in_channels: Sequence[int],
        channels: int = 256,
        rcu_dropout: float = 0.5,
        input_dropout: float = 0.0,
        dropout_ratio: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(in_channels, channels, dropout_ratio=0, align_corners=True, **kwargs)
        depth = len(in_channels)
        widths = [channels] * (depth - 1) + [2 * channels]
        self.levels = nn.ModuleList(
            RefineBlock(
                in_channels[i],
                widths[i],
                deeper_channels=widths[i + 1] if i + 1 < depth else None,
                input_dropout=input_dropout if i >= depth - 2 else 0.0,
                rcu_dropout=rcu_dropout,
            )
            for i in range(depth)
        )
        self.dropout = _dropout(dropout_ratio)
        self.conv_seg = _conv(channels, self.out_channels, bias=True)
        self.to(memory_format=torch.channels_last)

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        path = None
        for level, features in zip(
            self.levels[::-1], self._transform_inputs(inputs)[::-1], strict=True
        ):
            path = level(features, path)
        return self.cls_seg(path)
