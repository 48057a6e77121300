"""Models with their resizing, normalisation and decoding inside, as ONNX export needs them.

Each takes a (1, H, W, 3) uint8 BGR frame and returns named tensors.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..structures.schema import HAND, OBJECT
from .affinity.decoder import Candidates
from .affinity.instances import hand_answers


class FrameGraph(nn.Module):
    """`size` is the (height, width) at which the network sees the frame."""

    def __init__(self, model: Any, size: tuple[int, int]) -> None:
        super().__init__()
        self.model = model
        self.size = size
        steps = model.data_preprocessor  # mmseg and mmdet name this flag differently
        self.to_rgb = any(
            vars(steps).get(key) for key in ('channel_conversion', '_channel_conversion')
        )

    def network_input(self, frame: Tensor) -> Tensor:
        x = frame.permute(0, 3, 1, 2).float()
        # Halving first avoids aliasing, as in `ResizeToArea`.
        while x.shape[2] >= 2 * self.size[0] and x.shape[3] >= 2 * self.size[1]:
            x = F.avg_pool2d(x, 2)
        x = F.interpolate(x, self.size, mode='bilinear')
        steps = self.model.data_preprocessor
        return ((x.flip(1) if self.to_rgb else x) - steps.mean) / steps.std


class SegmentorGraph(FrameGraph):
    """Gives the (1, H, W) hand probability and its variance."""

    def forward(self, frame: Tensor) -> dict[str, Tensor]:
        maps = self.model._estimate(self.network_input(frame))
        maps = F.interpolate(maps, frame.shape[1:3], mode='bilinear')
        return dict(probability=maps[:, 0], variance=maps[:, 1])


class DetectorGraph(FrameGraph):
    """Gives an `AffinityDetector`'s candidates. docs/export.md lists the outputs."""

    def __init__(self, model: Any, size: tuple[int, int]) -> None:
        super().__init__(model, size)
        self.learned = model.learned

    def forward(self, frame: Tensor) -> dict[str, Tensor]:
        limits = torch.tensor([self.size[::-1]], dtype=torch.float32)
        batch = self.model.candidates(self.network_input(frame), limits, self.learned)
        found = Candidates(*(values[0] for values in batch))
        boxes = found.boxes * (limits.new_tensor([frame.shape[2], frame.shape[1]]) / limits).repeat(
            1, 2
        )
        outputs = hand_answers(found, self.learned, self.model.decoder)
        for name, label in dict(hand=HAND, object=OBJECT).items():
            outputs[f'{name}_scores'], outputs[f'{name}_boxes'] = found.scores[label], boxes[label]
            if self.learned.masks[label]:
                outputs[f'{name}_masks'] = found.mask_logits[label]
        return outputs
