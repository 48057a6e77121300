from collections.abc import Sequence
from typing import Any

from mmseg.models.decode_heads.decode_head import BaseDecodeHead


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
            loss_decode=dict(type='HandMaskLoss'),
            # Hands cover about a tenth of a frame; starting there saves most of an epoch.
            init_cfg=dict(type='Normal', std=0.01, bias_prob=0.1, override=dict(name='conv_seg')),
        )
        super().__init__(in_channels, channels, **{**defaults, **kwargs})
