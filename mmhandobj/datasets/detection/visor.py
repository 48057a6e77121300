from collections.abc import Iterator

import numpy as np
from mmdet.registry import DATASETS

from ...io.text import parsing
from ..visor_files import hand_parts, polygons, read_visor
from .base import Box, Frame, HandObjectDataset


def _corners(entities: list[dict]) -> list[float]:
    points = np.concatenate(polygons(entities))
    return [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()]


def visor_boxes(entities: list[dict]) -> list[Box]:
    """The hands, and the entities that they touch. Other entities are background."""
    by_id = {entity['id']: entity for entity in entities if polygons([entity])}
    hands, objects = [], {}
    for side, parts in hand_parts(entities).items():
        hand = Box('hand', _corners(parts), side=side)
        # A gloved hand touches what its glove touches.
        touched = parts[-1].get('in_contact_object')
        if touched in ('hand-not-in-contact', 'glove-not-in-contact'):
            hand.contact = 'none'
        elif touched in by_id:
            hand.contact, hand.object_id = 'object', touched
            objects[touched] = Box('object', _corners([by_id[touched]]), id=touched)
        hands.append(hand)
    return [*hands, *objects.values()]


@DATASETS.register_module()
class VisorDataset(HandObjectDataset):
    """`ann_file` is a VISOR JSON file or a folder of them; `data_prefix.img` holds the frames."""

    def read_frames(self) -> Iterator[Frame]:
        for path, entities in read_visor(self.ann_file, self.folder('img')):
            with parsing(f'the annotation of {path}'):
                boxes = visor_boxes(entities)
            yield Frame(path, boxes)
