"""Losses on a hand's side and contact state. Each is a mean over the hands where it is known."""

import torch
from torch import Tensor
from torch.nn import functional as F

from ...structures.schema import ANY_OBJECT, PORTABLE, UNKNOWN


def mean_where(losses: Tensor, known: Tensor) -> Tensor:
    """The mean with the weights `known`. With none it is 0, but in the graph, as DDP needs."""
    return (losses * known).sum() / known.sum().clamp(min=1)


def side_loss(logits: Tensor, sides: Tensor) -> Tensor:
    losses = F.binary_cross_entropy_with_logits(logits, (sides == 1).float(), reduction='none')
    return mean_where(losses, sides != UNKNOWN)


def contact_errors(logits: Tensor, contacts: Tensor) -> Tensor:
    """The cross-entropy of (..., 5) logits, which broadcast against the states.

    The state `object` asks only that portable and stationary add up to 1.
    """
    log_probs = logits.log_softmax(dim=-1)
    log_probs = torch.cat([log_probs, log_probs[..., PORTABLE:].logsumexp(-1, True)], dim=-1)
    return -(log_probs * F.one_hot(contacts.clamp(min=0), ANY_OBJECT + 1)).sum(dim=-1)


def contact_loss(logits: Tensor, contacts: Tensor) -> Tensor:
    return mean_where(contact_errors(logits, contacts), contacts != UNKNOWN)
