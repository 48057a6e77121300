"""Reading checkpoints as data, and checking them against a model."""

import pickle
import re
from pathlib import Path

from mmengine.runner.checkpoint import load_from_local
from torch import nn

from ..errors import InputError
from .published import PUBLISHED, ZOO, checkpoint_path, read_published


def read_checkpoint(path: str | Path) -> dict:
    """Takes a zoo name, a published `.safetensors` file or a `.pth` file."""
    if not checkpoint_path(path).is_file():
        raise InputError(f'{path}: no such checkpoint, and not one of {", ".join(ZOO)}')
    if re.match(PUBLISHED, str(path)):
        return read_published(str(path))
    try:
        return load_from_local(str(path), 'cpu')
    except (
        pickle.UnpicklingError,
        EOFError,
        ImportError,
        LookupError,
        RuntimeError,
        ValueError,
    ) as error:
        raise InputError(
            f'{path}: not a checkpoint of plain tensors and values, or one that was cut short'
        ) from error


def load_all_weights(model: nn.Module, checkpoint: dict) -> None:
    """Sets every weight of the model, or fails. mmengine only warns, and leaves random ones."""
    stored = checkpoint.get('state_dict', checkpoint)
    weights = {name.removeprefix('module.'): value for name, value in stored.items()}
    try:
        missing = model.load_state_dict(weights, strict=False).missing_keys
    except RuntimeError as error:
        cause = str(error).splitlines()[1].strip()
    else:
        if not missing:
            return
        cause = f'it lacks {len(missing)} weights, first {missing[0]}'
    raise InputError(f'the checkpoint does not fit the model of this config: {cause}')
