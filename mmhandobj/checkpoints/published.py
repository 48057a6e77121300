"""Exported weights: safetensors in fp16, without those that the pretrained backbone supplies."""

import json
import re
from pathlib import Path

import torch
from mmengine.config import Config
from mmengine.registry import MODELS
from mmengine.runner.checkpoint import CheckpointLoader
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from ..structures.format_version import FORMAT_VERSION
from ..utils.errors import InputError
from ..utils.paths import WEIGHTS_DIR
from .stored_config import stored_config

ZOO = ('hands-fast', 'hands-accurate', 'hand-object', 'hand-object-fast')
PUBLISHED = rf'({"|".join(map(re.escape, ZOO))}|.*\.safetensors)$'


def check_version(meta: dict, name: object) -> None:
    if meta.get('format_version', FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(f'{name}: written by a later release of mmhandobj; upgrade to read it')


def checkpoint_path(name: str | Path) -> Path:
    return WEIGHTS_DIR / f'{name}.safetensors' if name in ZOO else Path(name).expanduser()


def _pretrained_weights(cfg: Config) -> dict[str, Tensor]:
    """The frozen weights of a backbone with low-rank adapters, which an export leaves out."""
    backbone = cfg.model.get('backbone', {})
    if not backbone.get('low_rank'):
        return {}
    with torch.device('meta'):
        features = MODELS.build(backbone)
    return {f'backbone.net.{name}': value for name, value in features.hub_weights().items()}


def publish(checkpoint: dict, source: object) -> bytes:
    """The content of a `.safetensors` file that stands in for the checkpoint."""
    cfg = stored_config(checkpoint, source)
    pretrained = _pretrained_weights(cfg)
    tensors = {
        name: (value.half() if value.is_floating_point() else value).contiguous()
        for name, value in checkpoint['state_dict'].items()
        if not (name in pretrained and torch.equal(value, pretrained[name]))
    }
    if not all(value.isfinite().all() for value in tensors.values()):
        raise InputError(f'{source}: it has weights that fp16 cannot hold')
    meta = dict(
        format_version=FORMAT_VERSION,
        cfg=cfg.pretty_text,
        dataset_meta=dict(classes=checkpoint['meta']['dataset_meta']['classes']),
    )
    return save(tensors, dict(mmhandobj=json.dumps(meta)))


def load_from_published(name: str) -> dict:
    """Reads a zoo name or an exported file, and adds the pretrained weights that it left out."""
    try:
        with safe_open(checkpoint_path(name), 'pt') as file:
            meta = json.loads((file.metadata() or {})['mmhandobj'])
            tensors = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
    except (SafetensorError, KeyError, ValueError) as error:
        raise InputError(f'{name}: not a whole file from `mmhandobj export` ({error})') from None
    check_version(meta, name)
    pretrained = _pretrained_weights(stored_config(dict(meta=meta), name))
    return dict(meta=meta, state_dict={**pretrained, **tensors})


def _is_ours(name: str) -> bool:
    if name in ZOO:
        return not Path(name).is_file()
    try:
        with safe_open(checkpoint_path(name), 'pt') as file:
            return 'mmhandobj' in (file.metadata() or {})
    except (SafetensorError, OSError):
        return False


@CheckpointLoader.register_scheme(PUBLISHED)
def load_from_safetensors(name: str, map_location: object = None) -> dict:
    """Serves `load_from`. Other people's files go to the loader that mmengine would have used."""
    if _is_ours(name):
        return load_from_published(name)
    loaders = CheckpointLoader._schemes.items()
    load = next(load for key, load in loaders if key != PUBLISHED and re.match(key, name))
    return load(name, map_location)
