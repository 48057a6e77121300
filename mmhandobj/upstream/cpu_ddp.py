"""mmengine's launchers and DDP wrapper assume CUDA, so `--launcher pytorch` fails on CPUs."""

import functools
from typing import Any

import torch.distributed
from mmengine.device import get_device
from mmengine.dist import utils as dist_utils
from mmengine.model import MMDistributedDataParallel


def _init_gloo(backend: str, init_backend: str = 'torch', **kwargs: Any) -> None:
    torch.distributed.init_process_group('gloo', **kwargs)


def apply() -> None:
    if get_device() != 'cpu':
        return
    wrap = MMDistributedDataParallel.__init__

    @functools.wraps(wrap)
    def wrap_without_devices(self: MMDistributedDataParallel, *args: Any, **kwargs: Any) -> None:
        wrap(self, *args, **{**kwargs, 'device_ids': None})

    MMDistributedDataParallel.__init__ = wrap_without_devices
    dist_utils._init_dist_pytorch = _init_gloo
