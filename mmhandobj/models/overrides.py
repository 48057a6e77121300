"""Changing how layers behave for the length of one call."""

from collections.abc import Callable
from typing import Any

import torch
from timm.layers import BatchNormAct2d
from torch import Tensor, nn
from torch.nn import functional as F

from ..utils.attributes import overridden


def call_frozen(module: nn.Module, inputs: Any) -> Any:
    """Calls the module in evaluation mode. Gradients reach `inputs`, but not its parameters."""
    constants = {name: value.detach() for name, value in module.named_parameters()}
    with overridden(module.modules(), 'training', lambda _: False):
        return torch.func.functional_call(module, constants, (inputs,))


def image_statistics(norm: nn.BatchNorm2d) -> Callable[[Tensor], Tensor]:
    """A forward function that normalises each image by its own mean and variance.

    It equals `norm` in training mode on a batch of one, but leaves the running statistics alone.
    """

    def forward(x: Tensor) -> Tensor:
        # A pooled map has no statistics of its own.
        if x[0, 0].numel() == 1:
            return type(norm).forward(norm, x)
        # Not `instance_norm`, which copies channels-last maps to the other layout.
        options = norm.weight, norm.bias, True, 0.0, norm.eps
        x = torch.cat([F.batch_norm(item, None, None, *options) for item in x.split(1)])
        # timm's BatchNormAct2d carries its activation.
        return norm.act(x) if isinstance(norm, BatchNormAct2d) else x

    return forward
