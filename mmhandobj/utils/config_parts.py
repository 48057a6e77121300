"""Finding and setting the parts of a config by their `type`, and not by their position."""

from collections.abc import Sequence
from typing import Any

from mmengine.config import Config

from .errors import InputError

_COUNTS = ('batch_size', 'num_workers', 'max_epochs', 'max_iters', 'val_interval', 'seed')
_NUMBER_OR_WORD = ('loss_scale', 'priority', 'window_size')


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


def _locate(cfg: Config, dotted_key: str) -> tuple[str, Any]:
    """The key with each type replaced by its position, and the value there, or None."""
    node: Any = cfg
    names = []
    for name in dotted_key.split('.'):
        if isinstance(node, list):
            position = int(name) if name.isdigit() else _position(node, name)
            if position >= len(node):
                raise InputError(f'{dotted_key}: that list has only {len(node)} items')
            name, node = str(position), node[position]
        else:
            node = node.get(name) if isinstance(node, Config | dict) else None
        names.append(name)
    return '.'.join(names), node


def _expected_kind(name: str, old: Any, new: Any) -> str | None:
    """What the entry takes, if `new` is plainly something else."""
    if new is None or name in _NUMBER_OR_WORD:
        return None
    if name in _COUNTS and not isinstance(new, int):
        return 'a whole number'
    if isinstance(old, bool):
        return None if new in (True, False) else 'True or False'
    if isinstance(old, int | float) and isinstance(new, str):
        return 'a number'
    if isinstance(old, dict) and isinstance(new, int | float | str):
        return f'entries of its own, as in {name}.KEY=VALUE'
    is_numbers = isinstance(old, list | tuple) and old and isinstance(old[0], int | float)
    items = new if isinstance(new, list | tuple) else [new]
    return 'numbers' if is_numbers and any(isinstance(item, str) for item in items) else None


def apply_options(cfg: Config, options: dict) -> None:
    """Sets dotted keys such as `custom_hooks.UMAHook.tolerance` or `custom_hooks.0.tolerance`.

    A value of the wrong kind is refused here. It would fail obscurely later or, like the word `no`
    for False, silently mean something else.
    """
    located = {}
    for key, value in options.items():
        located_key, old = _locate(cfg, key)
        if kind := _expected_kind(key.rpartition('.')[2], old, value):
            raise InputError(f'{key}: takes {kind}, not {value!r}')
        owner_key, _, position = located_key.rpartition('.')
        owner = _locate(cfg, owner_key)[1]
        if isinstance(owner, list) and not isinstance(value, dict):
            owner[int(position)] = value  # mmengine can only merge a dict into a list's item
        else:
            located[located_key] = value
    cfg.merge_from_dict(located)
