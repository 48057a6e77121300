"""Hands and the objects that they touch, from VISOR's entities."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from mmdet.registry import DATASETS
from scipy.spatial.distance import cdist

from ...io.text import folded, parsing
from ...structures.schema import SIDES
from ..coco_masks import segmentation_corners
from ..visor_files import hand_sides, polygons, read_visor
from .base import Box, Frame, HandObjectDataset


def _outlined_box(name: str, entities: list[dict], **attributes: Any) -> Box:
    outline = [polygon.ravel().tolist() for polygon in polygons(entities)]
    return Box(name, segmentation_corners(outline), segmentation=outline, **attributes)


def _split_pair(pair: dict, parts: dict[str, list[dict]]) -> dict[str, list] | None:
    """Shares out the polygons of a pair of gloves by the nearest arm, if each hand gets one."""
    gloves = polygons([pair])
    arms = {side: np.concatenate(polygons(parts[side])) for side in SIDES if parts[side]}
    gaps = {side: [cdist(glove, arm).min() for glove in gloves] for side, arm in arms.items()}
    if len(arms) == 2:
        is_left = np.less(gaps['left'], gaps['right'])
    elif len(arms) == 1 and len(gloves) == 2:
        ((side, gap),) = gaps.items()
        is_left = (np.arange(2) == np.argmin(gap)) == (side == 'left')
    else:
        return None
    left, right = ([gloves[i] for i in np.flatnonzero(mask)] for mask in (is_left, ~is_left))
    return dict(left=left, right=right) if left and right else None


def _hands(entities: list[dict]) -> list[tuple[Box, Any]]:
    """Each hand with its gloves, and VISOR's value for what it touches."""
    # Bare hands come first, because a gloved hand touches what its glove touches.
    entities = sorted(entities, key=lambda entity: bool(entity.get('on_which_hand')))
    parts = {side: [each for each in entities if hand_sides(each) == (side,)] for side in SIDES}
    for pair in (each for each in entities if hand_sides(each) == SIDES):
        touched, gloves = pair.get('in_contact_object'), polygons([pair])
        if shares := _split_pair(pair, parts):
            for side in SIDES:
                parts[side].append(dict(pair, segments=shares[side]))
        elif len(gloves) == 2 and not any(parts.values()):  # two hands, of unknown sides
            halves = (dict(segments=[glove]) for glove in gloves)
            return [(_outlined_box('hand', [half], wearer=True), touched) for half in halves]
        else:  # the hands cannot be told apart
            everything = [each for each in entities if hand_sides(each)]
            return [(_outlined_box('hand', everything, wearer=True, ignore=True), touched)]
    return [
        (_outlined_box('hand', own, side=side, wearer=True), own[-1].get('in_contact_object'))
        for side, own in parts.items()
        if own
    ]


def visor_boxes(entities: list[dict]) -> list[Box]:
    """The hands, and the entities that they touch. Other entities are background."""
    visible = [entity for entity in entities if any(map(len, entity['segments']))]
    by_id = {entity['id']: entity for entity in visible}
    hands, objects = [], {}
    for hand, touched in _hands(visible):
        if folded(touched) in ('hand-not-in-contact', 'glove-not-in-contact'):
            hand.contact = 'none'
        elif touched in by_id and hand_sides(by_id[touched]):
            hand.contact = 'self'
        elif touched in by_id:
            hand.contact, hand.object_id = 'object', touched
            objects[touched] = _outlined_box('object', [by_id[touched]], id=touched)
        hands.append(hand)
    return [*hands, *objects.values()]


@DATASETS.register_module()
class VisorDataset(HandObjectDataset):
    """VISOR's hands and the objects that they touch, with masks, sides and links.

    Every hand is the camera wearer's, and includes the glove that it wears.

    Args:
        ann_file: A VISOR JSON file, or a folder of them.
        data_prefix: `dict(img=...)`, a folder that holds the frames at any depth.
    """

    def read_frames(self) -> Iterator[Frame]:
        for path, entities in read_visor(self.ann_file, self.folder('img')):
            with parsing(f'the annotation of {path}'):
                boxes = visor_boxes(entities)
            yield Frame(path, boxes)
