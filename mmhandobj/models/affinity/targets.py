"""Which cells of a feature map belong to each labelled hand and object.

B is the batch size, N the number of instances that each image is padded to, and L the cell count.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from mmdet.structures import DetDataSample
from mmengine.structures import InstanceData
from torch import Tensor
from torch.nn import functional as F

from ...structures.schema import CLASSES, UNKNOWN
from ..task_modules.batched import padded


def cell_centres(grid: Sequence[int], image: Sequence[int], device: torch.device) -> Tensor:
    """The (L, 2) x and y in pixels of a (rows, columns) grid over a (height, width) image."""
    y, x = (
        (torch.arange(cells, device=device) + 0.5) * (pixels / cells)
        for cells, pixels in zip(grid, image, strict=True)
    )
    return torch.stack(torch.meshgrid(x, y, indexing='xy'), dim=-1).flatten(0, 1)


def inside_boxes(points: Tensor, boxes: Tensor) -> Tensor:
    """Whether each of the (L, 2) points is in each of the (..., 4) boxes, as (..., L)."""
    x, y = points.unbind(1)
    left, top, right, bottom = boxes[..., None].unbind(-2)
    return (x >= left) & (x < right) & (y >= top) & (y < bottom)


def _masks(instances: InstanceData, image: Sequence[int], grid: Sequence[int]) -> Tensor:
    """The share of each cell that each instance's mask covers."""
    if 'masks' not in instances or not len(instances):
        return instances.bboxes.new_zeros((len(instances), grid[0] * grid[1]))
    masks = instances.masks.pad(tuple(image)).to_tensor(torch.float32, instances.bboxes.device)
    return F.interpolate(masks[None], tuple(grid), mode='bilinear', antialias=True)[0].flatten(1)


@dataclass
class Truth:
    """A batch's labels. Each field is (B, N), or as noted; padding has the label `UNKNOWN`."""

    boxes: Tensor  # (B, N, 4)
    labels: Tensor
    sides: Tensor
    contacts: Tensor
    wearers: Tensor
    links: Tensor
    masks: Tensor  # (B, N, rows, columns) in [0, 1]; empty where the outline is unknown
    ignored: Tensor  # (B, M, 4) regions whose contents are unknown
    labelled: Tensor  # (B, classes): whether an image has the boxes of that class

    @classmethod
    def from_samples(
        cls, samples: Sequence[DetDataSample], image: Sequence[int], grid: Sequence[int]
    ) -> 'Truth':
        """`image` is the padded input's (height, width), and `grid` that of the masks to keep."""
        batch = [sample.gt_instances for sample in samples]
        codes = {
            key: padded([x.get(key, torch.full_like(x.labels, UNKNOWN)) for x in batch], UNKNOWN)
            for key in ('labels', 'sides', 'contacts', 'wearers', 'links')
        }
        boxes = padded([instances.bboxes for instances in batch])
        ignored = [sample.get('ignored_instances', InstanceData()) for sample in samples]
        unlabelled = [sample.get('unlabelled', [False] * len(CLASSES)) for sample in samples]
        return cls(
            boxes=boxes,
            masks=padded([_masks(x, image, grid) for x in batch]).unflatten(2, tuple(grid)),
            ignored=padded([regions.get('bboxes', boxes.new_zeros(0, 4)) for regions in ignored]),
            labelled=~torch.tensor(unlabelled, device=boxes.device),
            **codes,
        )

    @property
    def outlined(self) -> Tensor:
        return self.masks.flatten(2).amax(dim=2) > 0

    def by_class(self, values: Tensor) -> Tensor:
        """Sums (B, N, L) values over the instances of each class, into (B, classes, L)."""
        classes = torch.arange(len(CLASSES), device=values.device)[:, None]
        return (self.labels[:, None] == classes).float() @ values.float()

    def membership(self, grid: Sequence[int], image: Sequence[int]) -> Tensor:
        """(B, N, L): how far each cell belongs to each instance, with 1 for its best cell.

        It is the mask's coverage or, for an instance without one, a Gaussian inside its box. A cell
        that two instances of one class share goes to the one with more of it.
        """
        coverage = F.interpolate(self.masks, tuple(grid), mode='bilinear', antialias=True)
        centres = cell_centres(grid, image, coverage.device)
        corner, far_corner = self.boxes[:, :, None].split(2, dim=3)
        spread = (far_corner - corner).clamp(min=1) / 3
        distances = ((centres - (corner + far_corner) / 2) / spread).square().sum(dim=3)
        gaussian = (distances.amin(dim=2, keepdim=True) - distances).exp()
        shares = coverage.flatten(2).where(self.outlined[..., None], gaussian)
        shares = shares / shares.amax(dim=2, keepdim=True) * (self.labels != UNKNOWN)[..., None]
        rivals = shares[:, None] * (self.labels[:, :, None] == self.labels[:, None])[..., None]
        return shares * ((shares >= rivals.amax(dim=2)) & (shares > 0.15))
