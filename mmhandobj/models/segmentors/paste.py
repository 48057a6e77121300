from typing import Any

import torch
from mmseg.models import SegDataPreProcessor
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample
from torch import Tensor
from torch.nn import functional as F

from ...structures.pseudo_labels import unpack_pseudo_label


@MODELS.register_module()
class PastingPreProcessor(SegDataPreProcessor):
    """mmseg's `SegDataPreProcessor`, with copy-paste augmentation of hands within a batch.

    Args:
        paste_prob: The chance that a training image gets the hands of the image before it.
    """

    def __init__(self, paste_prob: float = 0.5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.paste_prob = paste_prob
        self.batch_augments = self._paste

    def _paste(
        self, images: Tensor, samples: list[SegDataSample]
    ) -> tuple[Tensor, list[SegDataSample]]:
        maps = torch.stack([sample.gt_sem_seg.data for sample in samples])
        chosen = torch.rand(len(maps), 1, 1, 1, device=maps.device) < self.paste_prob
        hands = unpack_pseudo_label(maps.roll(1, 0))[0] * chosen
        for sample, pasted in zip(samples, maps.roll(1, 0).where(hands > 0, maps), strict=True):
            sample.gt_sem_seg.data = pasted
        # A sharp seam would give the pasted hands away.
        return images.lerp(images.roll(1, 0), F.avg_pool2d(hands, 3, 1, 1)), samples
