"""Splitting off a share of the labels, for semi-supervised training."""

import json
import random
from collections.abc import Iterable
from pathlib import Path

from ..io.atomic import replacing
from ..io.text import parsing, read_json
from ..utils.errors import InputError
from .coco_files import parse_id, read_coco


def choose_labelled(names: Iterable[str], percent: float, seed: int) -> set[str]:
    """Picks `percent` of the names at random, and at least one.

    The choice does not depend on their order. For one seed, a smaller share is part of a larger.
    """
    if not 0 < percent < 100:
        raise InputError(f'the labelled share must be between 0 and 100 percent, not {percent}')
    ordered = sorted(names)
    random.Random(seed).shuffle(ordered)
    return set(ordered[: max(1, round(len(ordered) * percent / 100))])


def split_coco(ann_file: Path, percent: float, seed: int, out_dir: Path) -> dict[Path, int]:
    """Writes the labelled share and the rest as COCO files, and returns their image counts."""
    coco = read_coco(ann_file)
    with parsing(ann_file):
        chosen = choose_labelled((image['file_name'] for image in coco['images']), percent, seed)
        labelled = [image for image in coco['images'] if image['file_name'] in chosen]
        rest = [image for image in coco['images'] if image['file_name'] not in chosen]
        ids = {parse_id(image['id']) for image in labelled}
        annotations = [a for a in coco['annotations'] if parse_id(a['image_id']) in ids]
    stem = f'{ann_file.stem}.{percent:g}pct-seed{seed}'
    parts = {
        out_dir / f'{stem}.labelled.json': dict(coco, images=labelled, annotations=annotations),
        out_dir / f'{stem}.unlabelled.json': dict(coco, images=rest, annotations=[]),
    }
    for path, part in parts.items():
        if path.exists() and read_json(path) != part:
            raise InputError(f'{path}: exists already, with other content')
    for path, part in parts.items():
        with replacing(path) as file:
            file.write(json.dumps(part).encode())
    return {path: len(part['images']) for path, part in parts.items()}
