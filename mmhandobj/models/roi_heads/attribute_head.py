import torch
from mmdet.registry import MODELS
from mmengine.model import BaseModule
from mmengine.structures import InstanceData
from torch import Tensor, nn
from torch.nn import functional as F

from ...structures.schema import ANY_OBJECT, PORTABLE, STATIONARY, UNKNOWN
from ..losses.attribute_losses import contact_loss, mean_where, side_loss


@MODELS.register_module()
class HandAttributeHead(BaseModule):
    """Shan et al.'s three outputs for a hand: its side, its contact state and its object's offset.

    The side comes from the hand's own RoI, the other two from a larger one. The head remembers
    which kinds of label it has been trained on, and answers "unknown" for the rest.

    Args:
        in_channels: The channels of the RoI features.
        roi_feat_size: Their height and width.
        hidden_channels: The width of a linear layer on each RoI. Without it, RoIs are averaged.
        dropout: The dropout probability in the contact classifier.
        loss_weight: The weight of each of the three losses.
        loss_offset: The config of the loss on the offset. By default, `MSELoss`.
    """

    def __init__(
        self,
        in_channels: int,
        roi_feat_size: int = 7,
        hidden_channels: int | None = None,
        dropout: float = 0.5,
        loss_weight: float = 0.1,
        loss_offset: dict | None = None,
    ) -> None:
        super().__init__()
        self.loss_weight = loss_weight
        self.loss_offset = MODELS.build(loss_offset or dict(type='MSELoss'))
        self.own_embedding, self.context_embedding = (
            nn.Sequential(
                nn.Flatten(), nn.Linear(in_channels * roi_feat_size**2, hidden_channels), nn.ReLU()
            )
            if hidden_channels
            else nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten())
            for _ in range(2)
        )
        width = hidden_channels or in_channels
        self.side = nn.Linear(width, 1)
        self.contact = nn.Sequential(
            nn.Linear(width, 32), nn.ReLU(), nn.Dropout(dropout), nn.Linear(32, 5)
        )
        self.offset = nn.Linear(width, 3)
        # Sides, contact states, portable as against stationary, and links.
        self.register_buffer('learned', torch.zeros(4, dtype=torch.bool))

    def forward(self, own: Tensor, context: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Maps two (N, C, S, S) RoI features to (N,) and (N, 5) logits and (N, 3) offsets."""
        context = self.context_embedding(context)
        distances, directions = self.offset(context).float().split([1, 2], dim=1)
        return (
            self.side(self.own_embedding(own)).float()[:, 0],
            self.contact(context).float(),
            torch.cat([distances, F.normalize(directions, dim=1)], dim=1),
        )

    def loss(self, own: Tensor, context: Tensor, targets: InstanceData) -> dict[str, Tensor]:
        """`targets` has `sides`, `contacts`, `offsets`, and `linked` where the offset is known."""
        sides, contacts = targets.sides, targets.contacts
        specific = (contacts == PORTABLE) | (contacts == STATIONARY)
        known = torch.stack([sides != UNKNOWN, contacts != UNKNOWN, specific, targets.linked])
        self.learned |= known.any(dim=1)

        side_logits, contact_logits, offsets = self(own, context)
        errors = offsets  # mmdet's losses refuse an empty batch
        if len(offsets):
            errors = self.loss_offset(offsets, targets.offsets, reduction_override='none')
        losses = dict(
            loss_side=side_loss(side_logits, sides),
            loss_contact=contact_loss(contact_logits, contacts),
            loss_offset=mean_where(errors.mean(dim=1), targets.linked),
        )
        return {name: self.loss_weight * loss for name, loss in losses.items()}

    def predict(self, own: Tensor, context: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Side codes, contact codes and offsets. An unknown offset is NaN."""
        side_logits, contact_logits, offsets = self(own, context)
        knows_side, knows_contact, knows_object_kind, knows_links = self.learned.tolist()
        contacts = contact_logits.argmax(dim=1)
        if not knows_object_kind:
            probs = contact_logits.softmax(dim=1)
            people, state = probs[:, :PORTABLE].max(dim=1)
            contacts = state.masked_fill(probs[:, PORTABLE:].sum(dim=1) > people, ANY_OBJECT)
        unknown = torch.full_like(contacts, UNKNOWN)
        return (
            (side_logits > 0).long() if knows_side else unknown,
            contacts if knows_contact else unknown,
            offsets if knows_links else torch.full_like(offsets, torch.nan),
        )
