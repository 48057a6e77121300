"""The JSON of EPIC-KITCHENS VISOR (Darkhalil et al. 2022)."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..io.images import IMAGE_SUFFIXES, find_files
from ..io.text import folded, parsing, read_json
from ..structures.schema import SIDES
from ..utils.errors import InputError
from .coco_masks import join_holes


def polygons(entities: list[dict]) -> list[np.ndarray]:
    """The (N, 2) polygons of the entities. In VISOR, a segment inside another is a hole."""
    found = []
    for entity in entities:
        segments = (segment for segment in entity['segments'] if len(segment))
        found += join_holes([np.array(each, np.float32).reshape(-1, 2) for each in segments])
    return found


def hand_sides(entity: dict) -> tuple[str, ...]:
    """The side of a hand, or those of the hands that wear a glove. Other entities have none."""
    worn_on = entity.get('on_which_hand') or []
    worn_on = [worn_on] if isinstance(worn_on, str) else worn_on
    if len(worn_on) == 2:  # VISOR misspells some of these pairs
        return SIDES
    return tuple(
        side for side in SIDES if f'{side} hand' in map(folded, [entity['name'], *worn_on])
    )


def read_visor(annotations: str | Path, frames_dir: Path) -> Iterator[tuple[str, list[dict]]]:
    """Yields each frame's path and entities, from one JSON file or a folder of them."""
    single = Path(annotations).is_file()
    # By name, because the archives unpack with or without a folder for each video.
    paths = {Path(path).name: path for path in find_files(frames_dir, IMAGE_SUFFIXES, 'image')}
    for file in [annotations] if single else find_files(annotations, ('.json',), 'annotation'):
        with parsing(file):
            frames = [
                (frame['image']['name'], frame['annotations'])
                for frame in read_json(file)['video_annotations']
            ]
        for name, entities in frames:
            if name not in paths:
                raise InputError(f'{file}: its frame {name} is not under {frames_dir}')
            yield paths[name], entities
