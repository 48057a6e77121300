"""Unpickling a checkpoint without running code from it, whatever torch's version or settings."""

import codecs
import pickle
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from mmengine.runner import CheckpointLoader
from torch._weights_only_unpickler import _get_allowed_globals

from ..upstream.checkpoint_pickle import TORCH_TAKES_NAMED_GLOBALS, mmengine_globals


class _Unpickler(pickle.Unpickler):
    """For torch before 2.6, whose own restricted unpickler cannot be given more names."""

    def find_class(self, module: str, name: str) -> Any:
        allowed = {**_get_allowed_globals(), **mmengine_globals(), '_codecs.encode': codecs.encode}
        allowed |= {'builtins.set': set, 'collections.Counter': Counter}  # MultiStepLR's milestones
        key = f'{module.replace("__builtin__", "builtins")}.{name}'
        if key not in allowed:
            raise pickle.UnpicklingError(f'the checkpoint asks for {key}')
        return allowed[key]


def load_from_plain_pickle(filename: str, map_location: Any = None) -> dict:
    """`torch.load`, for tensors, arrays, plain values and mmengine's log buffers only."""
    path = Path(filename).expanduser()
    if TORCH_TAKES_NAMED_GLOBALS:
        return torch.load(path, map_location, weights_only=True)
    restricted_pickle = SimpleNamespace(
        __name__='plain', Unpickler=_Unpickler, load=lambda *a, **k: _Unpickler(*a, **k).load()
    )
    return torch.load(path, map_location, pickle_module=restricted_pickle)


@contextmanager
def plain_data_only() -> Iterator[None]:
    """Within this block, mmengine reads every local checkpoint with `load_from_plain_pickle`."""
    previous = CheckpointLoader._schemes['']
    CheckpointLoader.register_scheme('', load_from_plain_pickle, force=True)
    try:
        yield
    finally:
        CheckpointLoader.register_scheme('', previous, force=True)
