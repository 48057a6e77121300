"""Finding a part of a config by its `type`, so that code does not depend on its position."""

from collections.abc import Sequence
from typing import Any

from mmengine.config import Config

from .errors import InputError


def _position(parts: Sequence[Any], type_name: str) -> int:
    found = [
        position
        for position, part in enumerate(parts)
        if isinstance(part, dict) and str(part.get('type')).rpartition('.')[2] == type_name
    ]
    if len(found) != 1:
        raise InputError(f'the config has {len(found)} of {type_name} where one is needed')
    return found[0]


def find_part(parts: Sequence[Any], type_name: str) -> Any:
    """The one transform, hook or dataset of this `type` in a config's list."""
    return parts[_position(parts, type_name)]


def with_positions(cfg: Config, dotted_key: str) -> str:
    """Turns a key such as `custom_hooks.UMAHook.tolerance` into `custom_hooks.0.tolerance`."""
    node: Any = cfg
    names = []
    for name in dotted_key.split('.'):
        if isinstance(node, list):
            position = int(name) if name.isdigit() else _position(node, name)
            name, node = str(position), node[position] if position < len(node) else None
        else:
            node = node.get(name) if isinstance(node, Config | dict) else None
        names.append(name)
    return '.'.join(names)
