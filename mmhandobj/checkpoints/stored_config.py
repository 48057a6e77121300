"""The config text in a checkpoint, read as data. mmengine would execute it."""

import ast
import re
from typing import Any

from mmengine.config import Config

from ..utils.errors import InputError

# mmengine imports a `type` with dots in it, and mmcv evaluates the `type` of an NMS.
_REGISTERED_NAME = re.compile(r'((mmdet|mmseg|mmengine)\.)?[A-Z]\w*|nms|soft_nms')
_NEEDED = ('default_scope', 'model', 'test_dataloader')


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.List | ast.Tuple):
        items = [_value(item) for item in node.elts]
        return items if isinstance(node, ast.List) else tuple(items)
    if isinstance(node, ast.Dict):
        entries = {
            ast.literal_eval(k): _value(v) for k, v in zip(node.keys, node.values, strict=True) if k
        }
    elif isinstance(node, ast.Call) and getattr(node.func, 'id', None) == 'dict':
        entries = dict(
            *map(_value, node.args), **{str(k.arg): _value(k.value) for k in node.keywords}
        )
    else:
        return ast.literal_eval(node)
    for key in ('type', 'resize_type'):
        if key in entries and not _REGISTERED_NAME.fullmatch(str(entries[key])):
            raise ValueError(f'{entries[key]!r} is not the name of a registered class')
    return entries


def stored_config(checkpoint: dict, path: object) -> Config:
    """The parts of a checkpoint's config that prediction needs."""
    text = checkpoint.get('meta', {}).get('cfg')
    if not text:
        raise InputError(f'{path}: it holds no config; convert it with `mmhandobj convert` first')
    try:
        assignments = {
            ast.unparse(node.targets[0]): node.value
            for node in ast.parse(text).body
            if isinstance(node, ast.Assign)
        }
        return Config({name: _value(assignments[name]) for name in _NEEDED})
    except KeyError as error:
        raise InputError(f'{path}: its config has no {error}') from None
    except (SyntaxError, ValueError, TypeError) as error:
        raise InputError(f'{path}: its config is not plain data ({error})') from None
