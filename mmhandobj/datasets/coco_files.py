"""Opening a COCO file, and comparing the ids in it."""

from pathlib import Path
from typing import Any

from ..io.text import or_none, read_json
from ..utils.errors import InputError


def read_coco(path: str | Path) -> dict:
    """The content of a COCO file, which has at least `images`, `categories` and `annotations`."""
    coco = read_json(path)
    if not isinstance(coco, dict) or 'images' not in coco:
        raise InputError(f'{path}: not a COCO file, as it has no "images"; export as COCO')
    return dict(coco, **{key: coco.get(key) or [] for key in ('categories', 'annotations')})


def parse_id(value: Any) -> int | str | None:
    """One id for 7, 7.0 and "7"."""
    text = str(value).strip().removesuffix('.0')
    return None if or_none(value) is None else int(text) if text.isdecimal() else text
