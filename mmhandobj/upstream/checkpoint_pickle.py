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

_STATISTICS = ('min', 'max', 'current', 'mean')


def _history_statistic(owner: object, name: str) -> Callable[..., Any]:
    if owner is not HistoryBuffer or name not in _STATISTICS:
        raise pickle.UnpicklingError(f'the checkpoint asks for the attribute {name!r}')
    return getattr(HistoryBuffer, name)


def _numpy_globals() -> list[Any]:
    rebuild_array = np.empty(0).__reduce__()[0]
    rebuild_scalar = np.float64(0).__reduce__()[0]
    # Files written under numpy 1 and numpy 2 name different modules.
    rebuilders = [
        (function, f'numpy.{core}.multiarray.{name}')
        for function, name in ((rebuild_array, '_reconstruct'), (rebuild_scalar, 'scalar'))
        for core in ('core', '_core')
    ]
    dtypes = {type(np.dtype(code)) for code in '?bBhHiIlLqQefd'}
    return [np.ndarray, np.dtype, *rebuilders, *dtypes]


def apply() -> None:
    if digit_version(torch.__version__) < digit_version('2.6.0'):
        return
    torch.serialization.add_safe_globals(
        [HistoryBuffer, (_history_statistic, 'builtins.getattr'), *_numpy_globals()]
    )
