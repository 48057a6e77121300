"""mmengine's own checkpoints do not load under `weights_only=True`, the default from torch 2.6.

They pickle `HistoryBuffer`, numpy arrays, and the buffer's statistics as `getattr` calls. The
first two are plain data. The real `getattr` would let a file reach any object, so its name is bound
to a function that returns those statistics and nothing else. Before torch 2.6, mmengine unpickles
anything; there the same names are enforced.
"""

import codecs
import pickle
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from mmengine.logging import HistoryBuffer
from mmengine.runner import CheckpointLoader
from mmengine.utils import digit_version
from torch._weights_only_unpickler import _get_allowed_globals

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


def _named_globals() -> dict[str, Any]:
    allowed = [HistoryBuffer, (_history_statistic, 'builtins.getattr'), *_numpy_globals()]
    pairs = (x if isinstance(x, tuple) else (x, f'{x.__module__}.{x.__name__}') for x in allowed)
    return {name: value for value, name in pairs}


class Unpickler(pickle.Unpickler):
    """For torch before 2.6, whose own restricted unpickler takes no more names."""

    def find_class(self, module: str, name: str) -> Any:
        allowed = {**_get_allowed_globals(), **_named_globals(), '_codecs.encode': codecs.encode}
        allowed |= {'builtins.set': set, 'collections.Counter': Counter}  # MultiStepLR's milestones
        key = f'{module.replace("__builtin__", "builtins")}.{name}'
        if key not in allowed:
            raise pickle.UnpicklingError(f'the checkpoint asks for {key}')
        return allowed[key]


def _load_plain_data(filename: str, map_location: Any) -> dict:
    plain = SimpleNamespace(
        __name__='plain', Unpickler=Unpickler, load=lambda *a, **k: Unpickler(*a, **k).load()
    )
    return torch.load(Path(filename).expanduser(), map_location, pickle_module=plain)


def load_from_local(filename: str, map_location: Any = None) -> dict:
    if digit_version(torch.__version__) < digit_version('2.6.0'):
        return _load_plain_data(filename, map_location)
    return torch.load(Path(filename).expanduser(), map_location, weights_only=True)


def apply() -> None:
    CheckpointLoader.register_scheme('', load_from_local, force=True)
    if digit_version(torch.__version__) >= digit_version('2.6.0'):
        pairs: list = [(value, name) for name, value in _named_globals().items()]
        torch.serialization.add_safe_globals(pairs)
