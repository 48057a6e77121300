import torch
from mmdet.structures.bbox import bbox_overlaps
from mmengine.dist import all_reduce
from mmengine.structures import InstanceData
from torch import Tensor, nn

_SAME_THING_IOU = 0.5


class ClassBalance(nn.Module):
    """Picks pseudo boxes so that classes are as frequent among them as among the labels.

    Under one threshold, a frequent class takes over the classes that look like it, and a hand whose
    class is in doubt is taught as background. Here each class's threshold drifts until it passes
    its quota, and doubtful boxes become regions without a loss.

    Args:
        share: The quota, as a share of the boxes that the labels lead one to expect.
        floor: Boxes under this score are background, and no threshold falls below it.
        rate: How far a threshold moves for each box over or under the quota, in a batch of one.
    """

    thresholds: Tensor
    labelled_boxes: Tensor
    labelled_images: Tensor

    def __init__(
        self, classes: int, start: float, share: float = 0.6, floor: float = 0.2, rate: float = 0.06
    ) -> None:
        super().__init__()
        self.share = share
        self.floor = floor
        self.rate = rate
        self.register_buffer('thresholds', torch.full((classes,), start))
        self.register_buffer('labelled_boxes', torch.zeros(classes))
        self.register_buffer('labelled_images', torch.zeros(()))

    def _counts(self, batch: list[InstanceData]) -> Tensor:
        labels = torch.cat([instances.labels for instances in batch])
        counts = (labels[:, None] == torch.arange(len(self.thresholds)).to(labels)).sum(0).float()
        all_reduce(counts, 'mean')  # so that all ranks keep the same thresholds
        return counts

    def observe_labels(self, batch: list[InstanceData]) -> None:
        self.labelled_boxes += self._counts(batch)
        self.labelled_images += len(batch)

    def observe_pseudo_boxes(self, batch: list[InstanceData]) -> None:
        quota = self.share * self.labelled_boxes / self.labelled_images
        self.thresholds += self.rate * (self._counts(batch) / len(batch) - quota)
        self.thresholds.clamp_(self.floor, 0.99)

    def forward(self, found: InstanceData) -> tuple[Tensor, Tensor]:
        """Marks which detections are pseudo boxes, and which are in doubt."""
        margins = found.scores - self.thresholds[found.labels]
        rivals = bbox_overlaps(found.bboxes, found.bboxes) > _SAME_THING_IOU
        # One thing may be found as several classes; the one furthest over its threshold wins.
        chosen = (margins > 0) & ~(rivals & (margins > margins[:, None])).any(dim=1)
        return chosen, (found.scores > self.floor) & ~(rivals & chosen).any(dim=1)
