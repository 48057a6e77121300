"""mmengine's own checkpoints do not load under `weights_only=True`, the default from torch 2.6.

They pickle `HistoryBuffer`, numpy arrays, and the buffer's statistics as `getattr` calls. The
first two are plain data. The real `getattr` would let a file reach any object, so its name is bound
to a function that returns those statistics and nothing else.
"""

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from mmengine.logging import HistoryBuffer
from mmengine.utils import digit_version

TORCH_TAKES_NAMED_GLOBALS = digit_version(torch.__version__) >= digit_version('2.6.0')
_STATISTICS = ('min', 'max', 'current', 'mean')


def _history_statistic(owner: object, name: str) -> Callable[..., Any]:
    if owner is not HistoryBuffer or name not in _STATISTICS:
        raise pickle.UnpicklingError(f'the checkpoint asks for the attribute {name!r}')
    return getattr(HistoryBuffer, name)


def mmengine_globals() -> dict[str, Any]:
    """The classes and functions that an mmengine checkpoint needs, by their names in its pickle."""
    dtypes = {type(np.dtype(code)) for code in '?bBhHiIlLqQefd'}
    classes = HistoryBuffer, np.ndarray, np.dtype, *dtypes
    named: dict[str, Any] = {f'{each.__module__}.{each.__name__}': each for each in classes}
    for core in ('core', '_core'):  # as numpy 1 and numpy 2 call it
        named[f'numpy.{core}.multiarray._reconstruct'] = np.empty(0).__reduce__()[0]
        named[f'numpy.{core}.multiarray.scalar'] = np.float64(0).__reduce__()[0]
    return {**named, 'builtins.getattr': _history_statistic}


def apply() -> None:
    if not TORCH_TAKES_NAMED_GLOBALS:
        return
    named = mmengine_globals()
    if getattr in torch.serialization.get_safe_globals():  # the user's own choice stands
        del named['builtins.getattr']
    pairs: list = [(value, name) for name, value in named.items()]
    torch.serialization.add_safe_globals(pairs)
