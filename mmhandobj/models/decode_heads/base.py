from collections.abc import Sequence
from typing import Any

from mmseg.models.decode_heads.decode_head import BaseDecodeHead
from mmseg.structures import SegDataSample
from torch import Tensor, nn
from torch.nn import functional as F


class PyramidHandHead(BaseDecodeHead):
    """A head that turns feature maps, finest first, into one channel of hand logits."""

    # Its paths meet only in sums, so features that no dropout has touched need not be repeated.
    broadcasts_samples = True

    def __init__(self, in_channels: Sequence[int], channels: int, **kwargs: Any) -> None:
        defaults = dict(
            num_classes=2,
            out_channels=1,
            threshold=0.5,
            in_index=tuple(range(len(in_channels))),
            input_transform='multiple_select',
            loss_decode=dict(type='mmseg.HandMaskLoss'),
            # Hands cover about a tenth of a frame; starting there saves most of an epoch.
            init_cfg=dict(type='Normal', std=0.01, bias_prob=0.1, override=dict(name='conv_seg')),
        )
        super().__init__(in_channels, channels, **{**defaults, **kwargs})

    def loss_by_feat(self, logits: Tensor, samples: list[SegDataSample]) -> dict[str, Tensor]:
        if self.sampler or isinstance(self.loss_decode, nn.ModuleList):
            return super().loss_by_feat(logits, samples)
        # Without mmseg's accuracy, which makes the host wait for the GPU.
        labels = self._stack_batch_gt(samples).squeeze(1)
        options: dict = dict(mode='bilinear', align_corners=self.align_corners)
        logits = F.interpolate(logits, labels.shape[1:], **options)
        loss = self.loss_decode(logits, labels, ignore_index=self.ignore_index)
        return {self.loss_decode.loss_name: loss}
