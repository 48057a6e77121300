"""`AmpOptimWrapper` refuses to run on a CPU, where bf16 can be four times as fast as fp32."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from mmengine.device import get_device
from mmengine.optim import AmpOptimWrapper, OptimWrapper

from ..utils.precision import fast_precision


class CpuAmpOptimWrapper(OptimWrapper):
    """Autocasts to bf16 where the CPU runs it natively, and stays in fp32 elsewhere.

    It accepts `AmpOptimWrapper`'s arguments and ignores them: bf16 needs no loss scaling.
    """

    def __init__(
        self, loss_scale: Any = None, dtype: Any = None, use_fsdp: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)

    @contextmanager
    def optim_context(self, model: torch.nn.Module) -> Iterator[None]:
        with super().optim_context(model), fast_precision(torch.device(get_device())):
            yield


def _choose_wrapper(cls: type, *args: Any, **kwargs: Any) -> OptimWrapper:
    if cls is AmpOptimWrapper and get_device() in ('cpu', 'mps'):
        return CpuAmpOptimWrapper(*args, **kwargs)
    return object.__new__(cls)


def apply() -> None:
    # Decided for each instance, because `--device` may choose the CPU after this import.
    AmpOptimWrapper.__new__ = staticmethod(_choose_wrapper)
