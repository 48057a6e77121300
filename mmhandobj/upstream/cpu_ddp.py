"""mmengine's launchers and DDP wrapper assume CUDA, so every `--launcher` fails on CPUs."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from mmengine.device import get_device
from mmengine.dist import utils as dist_utils
from mmengine.model import MMDistributedDataParallel

from ..utils.attributes import overridden


def _with_gloo_on_cpu(launch: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(launch)
    def launch_on_any_device(backend: str, *args: Any, **kwargs: Any) -> None:
        if get_device() != 'cpu':
            return launch(backend, *args, **kwargs)
        with overridden([torch.cuda], 'set_device', lambda _: lambda index: None):
            return launch('gloo' if backend == 'nccl' else backend, *args, **kwargs)

    return launch_on_any_device


def apply() -> None:
    for name in ('_init_dist_pytorch', '_init_dist_slurm', '_init_dist_mpi'):
        setattr(dist_utils, name, _with_gloo_on_cpu(getattr(dist_utils, name)))
    wrap = MMDistributedDataParallel.__init__

    @functools.wraps(wrap)
    def wrap_on_any_device(self: MMDistributedDataParallel, *args: Any, **kwargs: Any) -> None:
        if get_device() == 'cpu':
            kwargs.pop('device_ids', None)
        wrap(self, *args, **kwargs)

    MMDistributedDataParallel.__init__ = wrap_on_any_device
