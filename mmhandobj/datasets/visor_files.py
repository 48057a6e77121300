"""The JSON of EPIC-KITCHENS VISOR (Darkhalil et al. 2022)."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..io.images import IMAGE_SUFFIXES, find_files
from ..io.text import parsing, read_json
from ..structures.schema import SIDES
from ..utils.errors import InputError


def polygons(entities: list[dict]) -> list[np.ndarray]:
    """The (N, 2) outlines of the entities."""
    segments = (segment for entity in entities for segment in entity['segments'])
    return [np.array(segment, np.float32).reshape(-1, 2) for segment in segments if len(segment)]


def hand_parts(entities: list[dict]) -> dict[str, list[dict]]:
    """For each visible side, the bare hand and then the gloves that it wears."""
    parts = {}
    for side in SIDES:
        hand = f'{side} hand'
        bare = [entity for entity in entities if entity['name'].strip().casefold() == hand]
        worn = [entity for entity in entities if entity.get('on_which_hand') in (hand, [hand])]
        if polygons(bare + worn):
            parts[side] = bare + worn
    return parts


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
