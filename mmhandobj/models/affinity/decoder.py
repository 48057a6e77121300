"""From the cells' predictions to instances, with their masks, boxes and links.

Every shape is fixed and no step reads a value on the host, so all of it exports to ONNX. B is the
batch size, C the two classes, K the number of candidates of each class and L the number of cells.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ...structures.schema import HAND, OBJECT, PORTABLE, UNKNOWN
from .head import Cells, instance_logits, split_attributes
from .targets import cell_centres


class Candidates(NamedTuple):
    """K hands and K objects for each image. Those that stand for nothing score near zero."""

    scores: Tensor  # (B, C, K)
    boxes: Tensor  # (B, C, K, 4)
    mask_logits: Tensor  # (B, C, K, h, w)
    left_scores: Tensor  # (B, K), for the hands, as are the rest
    wearer_scores: Tensor
    contact_probs: Tensor  # (B, K, 5)
    link_probs: Tensor  # (B, K, K): which object a hand holds, given that it holds one

    @property
    def contact_scores(self) -> Tensor:
        """The probability that each hand touches an object, portable or stationary."""
        return self.contact_probs[..., PORTABLE:].sum(dim=-1)


def _extent(profile: Tensor, pixels: int) -> tuple[Tensor, Tensor]:
    """Where (B, C, K, n) logits, stretched over `pixels`, are first and last positive."""
    inside = F.interpolate(profile.flatten(1, 2), pixels, mode='linear') > 0
    steps = torch.arange(pixels, device=profile.device, dtype=profile.dtype)
    start, stop = steps.where(inside, pixels).amin(dim=2), ((steps + 1) * inside).amax(dim=2)
    return start.minimum(stop).view(profile.shape[:3]), stop.view(profile.shape[:3])


def mask_boxes(logits: Tensor, image: Sequence[int]) -> Tensor:
    """The (B, C, K, 4) boxes around (B, C, K, h, w) masks, in a (height, width) image's pixels."""
    left, right = _extent(logits.amax(dim=3), image[1])
    top, bottom = _extent(logits.amax(dim=4), image[0])
    return torch.stack([left, top, right, bottom], dim=3)


def _on_image(grid: Sequence[int], image: Sequence[int], limits: Tensor) -> Tensor:
    """(B, 1, cells): false over the padding that only serves to stack the batch."""
    return (cell_centres(grid, image, limits.device) < limits[:, None]).all(dim=2)[:, None]


def _link_probs(held_logits: Tensor, members: Tensor, scores: Tensor, grid: torch.Size) -> Tensor:
    """(B, K, K): a hand's attention on each object next to it, weighted by that object's score."""
    hands, objects = members[:, HAND], members[:, OBJECT].transpose(1, 2)
    around_hands = F.max_pool2d(hands.unflatten(2, grid), 5, stride=1, padding=2).flatten(2)
    adjacent = (around_hands @ objects).clamp(max=1)
    odds = (held_logits.softmax(dim=2) @ objects + 0.01) * adjacent * scores[:, None, OBJECT]
    return odds / (odds.sum(dim=2, keepdim=True) + 1e-4)


@dataclass(frozen=True)
class AffinityDecoder:
    """The `test_cfg` of an `AffinityDetector`.

    Args:
        candidates: The most hands, and the most objects, in an image.
        score_thr: Detections under this score are dropped.
        free_hand_odds: A factor on the odds that a hand touches no object. Over 1, it makes up for
            training data in which few hands are free.
        holding_weight: An object's score is the geometric mean of its own and of the probability
            that a hand holds it, with this weight on the latter.
    """

    candidates: int = 6
    score_thr: float = 0.01
    free_hand_odds: float = 1.0
    holding_weight: float = 0.0

    def _group(self, cells: Cells, scores: Tensor) -> tuple[Tensor, Tensor]:
        """Takes instances one by one, each grown from the best cell that is left.

        Returns their (B, C, K, L) affinity logits, and the scores of the cells that each took.
        """
        remaining, affinities, taken = scores[:, :, None], [], []
        indices = torch.arange(scores.shape[2], device=scores.device)
        for _ in range(self.candidates):
            seed = (indices == remaining.argmax(dim=3, keepdim=True)).float()
            # One step of mean shift: the cells like the seed describe the instance better than it.
            logits = cells.affinities(remaining * cells.affinities(seed).sigmoid())
            affinities.append(logits)
            taken.append(remaining * logits.sigmoid())
            # The margin keeps an instance's blurred edge from seeding another.
            remaining = remaining * (-1 - logits).sigmoid() * (1 - seed)
        return torch.cat(affinities, dim=2), torch.cat(taken, dim=2)

    def decode(
        self, cells: Cells, class_maps: Tensor, image: Sequence[int], limits: Tensor, linked: bool
    ) -> Candidates:
        """Decodes a batch that was padded to the (height, width) `image`.

        `limits` is each image's own (B, 2) width and height, and `linked` says whether the model
        has learnt links.
        """
        cell_scores = cells.class_logits.sigmoid() * _on_image(cells.grid, image, limits)
        affinities, taken = self._group(cells, cell_scores)
        peaks = taken.amax(dim=3)
        size = class_maps.shape[2:]
        on_image = _on_image(size, image, limits).unflatten(2, size)
        logits = instance_logits(affinities, class_maps.where(on_image, -50), cells.grid)
        # A faint candidate keeps its likeliest pixels, so that it has a box.
        logits = logits - (logits.amax(dim=(3, 4), keepdim=True) - 0.5).clamp(max=0)
        # The mean probability inside the mask ranks a crisp instance over a blurred one.
        inside = logits > 0
        scores = peaks * (logits.sigmoid() * inside).sum(dim=(3, 4)) / inside.sum(dim=(3, 4))
        attributes, held_logits = cells.hand_outputs(taken[:, HAND])
        sides, wearers, contacts = split_attributes(attributes)
        priors = contacts.new_tensor([self.free_hand_odds] * PORTABLE + [1, 1])
        members = taken / (peaks[..., None] + 1e-9)
        found = Candidates(
            scores=scores,
            boxes=mask_boxes(logits, image).minimum(limits.repeat(1, 2)[:, None, None]),
            mask_logits=logits,
            left_scores=(-sides).sigmoid(),
            wearer_scores=wearers.sigmoid(),
            contact_probs=(contacts + priors.log()).softmax(dim=2),
            link_probs=_link_probs(held_logits, members, scores, cells.grid),
        )
        return found._replace(scores=self._weighted_by_holding(found)) if linked else found

    def _weighted_by_holding(self, found: Candidates) -> Tensor:
        hands, objects = found.scores.unbind(1)
        held = ((hands * found.contact_scores)[..., None] * found.link_probs).amax(dim=1)
        weight = self.holding_weight
        return torch.stack([hands, objects ** (1 - weight) * held**weight], dim=1)

    def states_and_links(self, found: Candidates) -> tuple[Tensor, Tensor]:
        """Each hand's contact state, and the index of its object; `UNKNOWN` if it holds none."""
        touches = found.contact_scores > 0.5
        free_state = found.contact_probs[..., :PORTABLE].argmax(dim=-1)
        object_state = PORTABLE + found.contact_probs[..., PORTABLE:].argmax(dim=-1)
        probs, objects = found.link_probs.max(dim=-1)
        links = objects.where(touches & (probs > 0.3), UNKNOWN)
        return object_state.where(touches, free_state), links
