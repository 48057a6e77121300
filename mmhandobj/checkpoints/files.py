"""Checkpoint files, and whether they fit a model."""

import pickle
import re
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import torch
from torch import nn

from ..structures.format_version import FORMAT_VERSION
from ..utils.errors import InputError
from .plain_data import load_from_plain_pickle
from .published import PUBLISHED, ZOO, check_version, checkpoint_path, load_from_published


def read_checkpoint(path: str | Path) -> dict:
    """Reads a zoo name, an exported `.safetensors` file or a `.pth` file. It runs no code."""
    if not checkpoint_path(path).is_file():
        raise InputError(f'{path}: no such checkpoint, and not one of {", ".join(ZOO)}')
    if re.match(PUBLISHED, str(path)):
        return load_from_published(str(path))
    try:
        checkpoint = load_from_plain_pickle(str(path), 'cpu')
    except (
        pickle.UnpicklingError,
        EOFError,
        ImportError,
        OSError,
        LookupError,
        RuntimeError,
        ValueError,
    ) as error:
        raise InputError(
            f'{path}: not a checkpoint of plain tensors and values, or one that was cut short'
        ) from error
    if not isinstance(checkpoint, dict):
        raise InputError(f'{path}: not a checkpoint, but a {type(checkpoint).__name__}')
    check_version(checkpoint.get('meta', {}), path)
    return checkpoint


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


def write_checkpoint(
    file: BinaryIO, weights: dict, config_text: str, classes: Sequence[str]
) -> None:
    """Writes the weights, the config and the classes: enough to predict and to fine-tune."""
    meta = dict(format_version=FORMAT_VERSION, cfg=config_text, dataset_meta=dict(classes=classes))
    torch.save(dict(meta=meta, state_dict=weights), file)
