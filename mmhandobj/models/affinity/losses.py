"""The losses of `AffinityDetector`. A label that is unknown takes none.

`membership` is (B, N, L): how far each cell belongs to each labelled instance.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from ...structures.schema import CLASSES, HAND, OBJECT, PORTABLE, UNKNOWN
from ..losses.attribute_losses import contact_errors, mean_where
from ..losses.mask_losses import soft_dice
from ..task_modules.batched import pick
from .head import Cells, instance_logits, split_attributes
from .targets import Truth, cell_centres, inside_boxes

_SEEDS = 2


def _bce(logits: Tensor, targets: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, targets, reduction='none')


def _dice(probs: Tensor, targets: Tensor) -> Tensor:
    """One minus the Dice overlap along the last dimension, in the form that suits soft targets."""
    return 1 - (2 * (probs * targets).sum(-1) + 1) / ((probs**2 + targets**2).sum(-1) + 1)


def class_loss(cells: Cells, truth: Truth, membership: Tensor, image: Sequence[int]) -> Tensor:
    """Binary cross-entropy on each cell's class scores."""
    targets = truth.by_class(membership)
    # Cells of small instances count for more, or large arms would be all that is learnt.
    areas = membership.sum(dim=2, keepdim=True).clamp(min=1)
    weights = 1 + truth.by_class(membership * ((30 / areas).sqrt() - 1).clamp(min=0))
    centres = cell_centres(cells.grid, image, membership.device)
    ignored = inside_boxes(centres, truth.ignored).any(dim=1, keepdim=True)
    weights = weights * ((targets > 0) | (truth.labelled[..., None] & ~ignored))
    return 30 * (_bce(cells.class_logits, targets) * weights).mean()


def instance_losses(
    cells: Cells, class_maps: Tensor, truth: Truth, membership: Tensor, image: Sequence[int]
) -> dict[str, Tensor]:
    """Each instance's mask is predicted from all of its cells, and from single random ones.

    The box loss compares the mask's projections on both axes with the box's, as in BoxInst (Tian et
    al. 2021), so an instance needs no outline.
    """
    seeds = torch.multinomial((membership**2 + 1e-12).flatten(0, 1), _SEEDS, replacement=True)
    seed_groups = F.one_hot(seeds, membership.shape[2]).unflatten(0, membership.shape[:2])
    groups = torch.cat([membership[:, :, None], seed_groups], dim=2)
    present = membership.any(dim=2)
    images, slots = torch.where(present)
    labels = truth.labels[present]
    affinities = cells.affinities(groups.flatten(1, 2)[:, None]).unflatten(2, groups.shape[1:3])
    logits = instance_logits(
        affinities[images, labels, slots][:, None], class_maps[images, labels][:, None], cells.grid
    )[:, 0]

    size = class_maps.shape[2:]
    in_box = inside_boxes(cell_centres(size, image, logits.device), truth.boxes[present])
    masks, outlined = truth.masks[present].flatten(1)[:, None], truth.outlined[present][:, None]
    known = (outlined | ~in_box)[:, None]
    probs = logits.sigmoid()
    areas = masks.sum(dim=2).where(outlined, in_box.sum(dim=1, keepdim=True))
    bce = (_bce(logits.flatten(2), masks.expand(-1, 1 + _SEEDS, -1)) * known).sum(2) / (areas + 150)
    boxes = in_box.unflatten(1, size)[:, None].float()
    projections = sum(_dice(probs.amax(dim=axis), boxes.amax(dim=axis)) for axis in (2, 3))
    count = max(len(labels), 1) * (1 + _SEEDS)
    return dict(
        loss_mask=(bce + 3 * _dice(probs.flatten(2), masks) * outlined).sum() / count,
        loss_bbox=projections.sum() / count,  # type: ignore[union-attr]
    )


def _attribute_errors(attributes: Tensor, truth: Truth) -> dict[str, Tensor]:
    """Maps (B, N, K, 7) predictions for each hand to (B, N, K) errors of each attribute."""
    sides, wearers, contacts = split_attributes(attributes)
    return dict(
        side=F.softplus(sides * (1 - 2 * truth.sides[..., None])),
        wearer=F.softplus(wearers * (1 - 2 * truth.wearers[..., None])),
        contact=contact_errors(contacts, truth.contacts[..., None]),
    )


def attribute_losses(
    cells: Cells, truth: Truth, membership: Tensor, rare_weight: float
) -> dict[str, Tensor]:
    """Each loss is on a hand's pooled attributes, and at half the weight on each of its cells.

    The link loss is the cross-entropy of picking a cell of the hand's own object among all cells.
    """
    attributes, held_logits = cells.hand_outputs(membership)
    pooled = _attribute_errors(attributes[:, :, None], truth)
    of_cells = _attribute_errors(cells.attributes[:, None], truth)
    shares = membership / membership.sum(dim=2, keepdim=True).clamp(min=1e-6)
    errors = {name: pooled[name][..., 0] + (of_cells[name] * shares).sum(2) / 2 for name in pooled}
    held = pick(membership, truth.links.clamp(min=0))
    errors['link'] = -((held_logits.softmax(dim=2) * held).sum(dim=2) + 1e-6).log() / 2
    weights = dict(
        side=truth.sides != UNKNOWN,
        wearer=(truth.wearers == 1) + (truth.wearers == 0) * rare_weight,
        contact=(truth.contacts != UNKNOWN) * (1 + (truth.contacts < PORTABLE) * (rare_weight - 1)),
        link=(truth.links != UNKNOWN) & held.any(dim=2),
    )
    hands = (truth.labels == HAND) & membership.any(dim=2)
    return {f'loss_{x}': mean_where(errors[x], weights[x] * hands) / 2 for x in errors}


def class_map_losses(logits: Tensor, truth: Truth, image: Sequence[int]) -> dict[str, Tensor]:
    """BCE and Dice on the (B, C, h, w) maps of hand and object pixels.

    The hand map is taught everywhere. The object map is taught only in and around the objects'
    boxes: the head decides which object is held, and this map only outlines it.
    """
    points = cell_centres(logits.shape[2:], image, logits.device)
    margins = 8 + 0.15 * (truth.boxes[..., 2:] - truth.boxes[..., :2])
    near = inside_boxes(points, truth.boxes + torch.cat([-margins, margins], dim=2))
    outlined = truth.outlined[..., None]
    unknown = truth.by_class(near & ~outlined) > 0
    unknown |= inside_boxes(points, truth.ignored).any(dim=1, keepdim=True)
    taught = truth.by_class(near & outlined) > 0
    taught[:, HAND] |= truth.labelled[:, HAND, None]
    weights = (taught & ~unknown).float().view_as(logits)
    targets = truth.by_class(truth.masks.flatten(2)).clamp(max=1).view_as(logits)
    losses = {}
    for label, (bce_weight, dice_weight) in {HAND: (8, 1.5), OBJECT: (1, 0.5)}.items():
        maps = logits[:, label], targets[:, label], weights[:, label]
        bce, dice = mean_where(_bce(*maps[:2]), maps[2]), soft_dice(*maps, smoothing=20)
        losses[f'loss_{CLASSES[label]}_map'] = bce_weight * bce + dice_weight * dice
    return losses
