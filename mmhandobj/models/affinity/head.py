"""A dense head that says which cells are hands or held objects, and which belong together."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from mmcv.cnn import ConvModule
from mmdet.registry import MODELS
from mmengine.model import BaseModule
from torch import Tensor, nn
from torch.nn import functional as F

from ...structures.schema import CLASSES
from .targets import cell_centres

# Cosine similarities from -1 to 1 become logits over this range.
_SHARPNESS = 12


class Cells(NamedTuple):
    """What each of the L cells of B images predicts, for each of the C classes.

    A *group* is a row of weights over the cells, such as one cell or one instance's mask.
    """

    class_logits: Tensor  # (B, C, L)
    embeddings: Tensor  # (B, C, L, D) unit vectors, alike within an instance
    reach: Tensor  # (B, C, L, 2): an offset to affinity logits, and their log decay with distance
    attributes: Tensor  # (B, L, 7): a hand's logits for right side, wearer and five contact states
    attention: Tensor  # (B, L): the log of the cell's weight in its hand's attributes
    link_queries: Tensor  # (B, L, E): on a hand, alike to the keys on the object that it holds
    link_keys: Tensor  # (B, L, E)
    object_map: Tensor  # (B, 1, rows, columns): coarse logits, which the mask decoder refines
    positions: Tensor  # (L, 2): x and y, in cells

    @property
    def grid(self) -> torch.Size:
        return self.object_map.shape[2:]

    def affinities(self, groups: Tensor) -> Tensor:
        """For (B, C, K, L) groups, the logits that each cell is in the same instance as each."""
        groups = groups / groups.sum(dim=3, keepdim=True).clamp(min=1e-12)
        similarity = F.normalize(groups @ self.embeddings, dim=3) @ self.embeddings.transpose(2, 3)
        offset, log_decay = (groups @ self.reach).split(1, dim=3)
        x, y = (groups @ self.positions).split(1, dim=3)
        distance = ((x - self.positions[:, 0]) ** 2 + (y - self.positions[:, 1]) ** 2 + 1).sqrt()
        return _SHARPNESS * (similarity - 0.6) + offset - 0.4 * log_decay.exp() * distance

    def hand_outputs(self, hands: Tensor) -> tuple[Tensor, Tensor]:
        """For (B, K, L) hands: (B, K, 7) attributes, and (B, K, L) logits of what they hold."""
        weights = (self.attention[:, None] + (hands + 1e-12).log()).softmax(dim=2)
        return weights @ self.attributes, weights @ self.link_queries @ self.link_keys.transpose(
            1, 2
        )


def split_attributes(attributes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The side logit, the wearer logit and the five contact logits."""
    return attributes[..., 0], attributes[..., 1], attributes[..., 2:]


def instance_logits(affinities: Tensor, class_maps: Tensor, grid: Sequence[int]) -> Tensor:
    """(B, C, K, h, w) mask logits: a pixel must be both of the class and in the group's instance.

    `affinities` is (B, C, K, L) on the coarse `grid`, and `class_maps` is (B, C, h, w).
    """
    coarse = affinities.flatten(1, 2).unflatten(2, tuple(grid))
    fine = F.interpolate(coarse, class_maps.shape[2:], mode='bilinear')
    return fine.unflatten(1, affinities.shape[1:3]).minimum(class_maps[:, :, None])


@MODELS.register_module()
class AffinityHead(BaseModule):
    """Predicts class scores, instance embeddings and hand attributes for each cell of one map.

    Args:
        in_channels: Of the backbone's last few maps. They are summed at the size of the first.
        channels: The width of the head.
        embedding_channels: The length of the embeddings that group cells into instances.
        dilations: One residual 3x3 convolution for each. Together they should span the image.
    """

    num_classes = len(CLASSES)
    # Whether training has seen sides, owners, contact states, portable as against stationary, and
    # links. What it has not is predicted as unknown.
    learned: Tensor

    def __init__(
        self,
        in_channels: Sequence[int],
        channels: int = 128,
        embedding_channels: int = 32,
        dilations: Sequence[int] = (1, 2, 4, 1),
    ) -> None:
        super().__init__()
        norm = dict(type='BN')
        self.laterals = nn.ModuleList(
            ConvModule(width, channels, 1, norm_cfg=norm, act_cfg=None) for width in in_channels
        )
        # Where a hand is in the frame says much about its side and its owner.
        self.position = nn.Conv2d(2, channels, 1)
        self.scene = nn.Conv2d(channels, channels, 1)
        self.blocks = nn.ModuleList(
            ConvModule(channels, channels, 3, padding=step, dilation=step, norm_cfg=norm)
            for step in dilations
        )
        # In the order of the fields of `Cells`.
        self.output_widths = 2, 2 * embedding_channels, 2 * 2, 7, 1, 16, 16, 1
        self.output = nn.Conv2d(channels, sum(self.output_widths), 1)
        with torch.no_grad():
            weights = self.output.weight.normal_(std=0.005).split(self.output_widths)
            weights[1].mul_(10)  # or each step would turn the embeddings around
            self.output.bias.zero_()[: self.num_classes] = -2.5  # type: ignore[union-attr]
        self.register_buffer('learned', torch.zeros(5, dtype=torch.bool))
        self.to(memory_format=torch.channels_last)

    def _features(self, maps: Sequence[Tensor], positions: Tensor) -> Tensor:
        x = self.position(positions)
        for lateral, features in zip(self.laterals, maps, strict=True):
            x = x + F.interpolate(lateral(features), x.shape[2:], mode='bilinear')
        x = x + self.scene(x.relu().mean(dim=(2, 3), keepdim=True))
        for block in self.blocks:
            x = x + block(x)
        return x

    def forward(self, features: Sequence[Tensor]) -> Cells:
        maps = features[-len(self.laterals) :]
        grid, device = maps[0].shape[2:], maps[0].device
        across_frame = 4 * cell_centres(grid, (1, 1), device) - 2
        outputs = self.output(self._features(maps, across_frame.T.reshape(1, 2, *grid))).float()
        classes, embeddings, reach, attributes, attention, queries, keys, object_map = (
            outputs.flatten(2).transpose(1, 2).split(self.output_widths, dim=2)
        )
        return Cells(
            class_logits=classes.transpose(1, 2),
            embeddings=F.normalize(embeddings.unflatten(2, (2, -1)).transpose(1, 2), dim=3),
            reach=reach.unflatten(2, (2, -1)).transpose(1, 2),
            attributes=attributes,
            attention=attention[..., 0],
            link_queries=queries / 4,
            link_keys=keys,
            object_map=object_map.reshape(-1, 1, *grid),
            positions=cell_centres(grid, grid, device),
        )
