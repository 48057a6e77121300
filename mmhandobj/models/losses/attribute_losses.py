"""Losses on a hand's side and contact state. Each is a mean over the hands where it is known."""

import torch
from torch import Tensor
from torch.nn import functional as F

from ...structures.schema import ANY_OBJECT, PORTABLE, UNKNOWN


def mean_where(losses: Tensor, known: Tensor) -> Tensor:
    """Zero when nothing is known, but still in the graph, as DDP needs."""
    return (losses * known).sum() / known.sum().clamp(min=1)


def side_loss(logits: Tensor, sides: Tensor) -> Tensor:
    losses = F.binary_cross_entropy_with_logits(logits, (sides == 1).float(), reduction='none')
    return mean_where(losses, sides != UNKNOWN)


def contact_loss(logits: Tensor, contacts: Tensor) -> Tensor:
    """Cross-entropy over (N, 5) logits. `object` asks only that the last two states add up to 1."""
    log_probs = logits.log_softmax(dim=1)
    log_probs = torch.cat([log_probs, log_probs[:, PORTABLE:].logsumexp(1, keepdim=True)], dim=1)
    losses = -log_probs.gather(1, contacts.clamp(0, ANY_OBJECT)[:, None])[:, 0]
    return mean_where(losses, contacts != UNKNOWN)
