"""`AmpOptimWrapper` refuses to run on a CPU, where bf16 can be four times as fast as fp32."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from mmengine.device import get_device
from mmengine.optim import OptimWrapper
from mmengine.registry import OPTIM_WRAPPERS

from ..utils.precision import fast_precision


class CpuAmpOptimWrapper(OptimWrapper):
    """Takes `AmpOptimWrapper`'s options, none of which bf16 needs: it has fp32's range."""

    def __init__(
        self, loss_scale: Any = None, dtype: Any = None, use_fsdp: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)

    @contextmanager
    def optim_context(self, model: torch.nn.Module) -> Iterator[None]:
        with super().optim_context(model), fast_precision(torch.device('cpu')):
            yield


def apply() -> None:
    if get_device() in ('cpu', 'mps'):
        OPTIM_WRAPPERS.register_module('AmpOptimWrapper', force=True, module=CpuAmpOptimWrapper)
