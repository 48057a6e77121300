"""Choosing the device that mmengine and this package put models on."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from mmengine.device import utils as mmengine_device

from .errors import InputError


def checked_device(name: str) -> torch.device:
    """Parses a name such as `cpu` or `cuda:1`, and fails if this machine lacks that device."""
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f'the device {name}: {str(error).splitlines()[0]}') from None


@contextmanager
def default_device(name: str | None) -> Iterator[None]:
    """Makes mmengine's `get_device()` return this device. None leaves its own choice.

    The Runner has no option for the device: it takes a GPU whenever there is one.
    """
    detected = mmengine_device.DEVICE
    if name is not None:
        device = checked_device(name)
        if device.type == 'cuda':
            torch.cuda.set_device(device)
        mmengine_device.DEVICE = device.type
    try:
        yield
    finally:
        mmengine_device.DEVICE = detected
