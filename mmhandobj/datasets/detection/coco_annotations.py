"""The COCO annotations of one image as boxes, with the meaning that labelling tools give them."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ...io.text import folded, or_none, parsing
from ..coco_files import parse_id
from ..coco_masks import parse_segmentation, segmentation_corners
from .base import Box, box_iou

# An attribute that a hand shares with its object. Unlike an id, it keeps its value in CVAT.
LINK_TAG = 'object_tag'


def _flat_keys(annotation: dict) -> dict:
    """The keys that have a value, in lower case, with those that CVAT nests under `attributes`."""
    items = [*(annotation.get('attributes') or {}).items(), *annotation.items()]
    return {folded(key): value for key, value in items if value is not None and value != ''}


def _flag(keys: dict, key: str) -> bool | None:
    """One value for true, "True" and 1; None where the key is missing or unset."""
    if or_none(keys.get(key)) is None:
        return None
    text = folded(keys[key]).removesuffix('.0')
    if text not in ('true', 'yes', '1', 'false', 'no', '0'):
        raise ValueError(f'{key} is {keys[key]!r}, not true or false')
    return text in ('true', 'yes', '1')


def _word(keys: dict, key: str) -> str | None:
    text = folded(keys.get(key, ''))
    return text if (key, text) == ('contact', 'none') else or_none(text)


def _corners(keys: dict, segmentation: Any, bbox_format: str | None) -> Sequence[float]:
    values = [float(value) for value in keys.get('bbox') or ()]
    if segmentation and not any(values):
        return segmentation_corners(segmentation)
    if len(values) != 4:
        raise ValueError(f'its bbox is {keys.get("bbox")}, not [x, y, width, height]')
    x, y, width, height = values
    if bbox_format == 'xyxy':
        width, height = width - x, height - y
    # CVAT writes a rotated rectangle as it was before the turn about its centre.
    if not segmentation and (degrees := float(or_none(keys.get('rotation')) or 0)):
        points = cv2.boxPoints(((x + width / 2, y + height / 2), (width, height), degrees))
        return segmentation_corners([points.ravel().tolist()])
    return (x, y, x + width, y + height)


def _is_crowd(keys: dict, segmentation: Any, crowd_masks: str | None) -> bool:
    if not _flag(keys, 'iscrowd') or not isinstance(segmentation, dict):
        return bool(_flag(keys, 'iscrowd'))
    if crowd_masks:
        return crowd_masks == 'ignore'
    # CVAT gives every shape this attribute, and sets `iscrowd` on every mask.
    if 'occluded' in keys:
        return False
    raise ValueError(
        'a mask with iscrowd=1 is either one instance drawn with a brush, as CVAT exports it, or '
        'a true crowd. Set the dataset\'s crowd_masks="label" to train on such masks, or '
        'crowd_masks="ignore" to leave their regions out'
    )


def _box(keys: dict, names: dict, crowd_masks: str | None, bbox_format: str | None) -> Box:
    category, object_id = parse_id(keys['category_id']), parse_id(keys.get('object_id'))
    if category not in names:
        raise ValueError(f'category {category} is not listed')
    segmentation = parse_segmentation(keys.get('segmentation'))
    return Box(
        names[category],
        _corners(keys, segmentation, bbox_format),
        id=parse_id(keys.get('id')),
        ignore=_is_crowd(keys, segmentation, crowd_masks) or bool(_flag(keys, 'ignore')),
        side=_word(keys, 'side'),
        contact=_word(keys, 'contact'),
        object_id=None if object_id == '-1' else object_id,
        wearer=_flag(keys, 'wearer'),
        glove=_flag(keys, 'glove'),
        segmentation=segmentation,
    )


def _link_by_tags(boxes: list[Box], tags: list) -> None:
    """Links each hand without an `object_id` to the object that has the same tag."""
    objects = defaultdict(list)
    for box, tag in zip(boxes, tags, strict=True):
        if tag is not None and folded(box.name) != 'hand':
            objects[tag].append(box.id)
    for box, tag in zip(boxes, tags, strict=True):
        holds = folded(box.name) == 'hand' and box.contact not in ('none', 'self', 'person')
        if holds and box.object_id is None and tag in objects:
            if len(objects[tag]) > 1:
                raise ValueError(f'the annotations {objects[tag]} have the same {LINK_TAG}, {tag}')
            box.object_id = objects[tag][0]


def _is_within(inner: Sequence[float], outer: Sequence[float]) -> bool:
    """Whether at least half of the inner box lies in the outer one."""
    return box_iou(inner, np.clip(inner, [*outer[:2]] * 2, [*outer[2:]] * 2).tolist()) >= 0.5


def _join_rectangles_and_polygons(boxes: list[Box]) -> list[Box]:
    """Undoes Label Studio's import, which splits an instance into a rectangle and its polygons."""
    rectangles = [box for box in boxes if not box.segmentation]
    polygons_of = defaultdict(list)
    for polygon in (box for box in boxes if isinstance(box.segmentation, list)):
        overlaps = {
            index: box_iou(polygon.corners, box.corners)
            for index, box in enumerate(rectangles)
            if box.name == polygon.name and _is_within(polygon.corners, box.corners)
        }
        if overlaps:
            polygons_of[max(overlaps, key=overlaps.__getitem__)].append(polygon)
    joined: set[int] = set()
    for index, polygons in polygons_of.items():
        outline = [part for polygon in polygons for part in polygon.segmentation]
        if box_iou(segmentation_corners(outline), rectangles[index].corners) >= 0.5:
            rectangles[index].segmentation = outline
            joined.update(map(id, polygons))
    return [box for box in boxes if id(box) not in joined]


def parse_annotations(
    annotations: list[dict],
    names: dict,
    ann_file: Path,
    crowd_masks: str | None,
    bbox_format: str | None,
) -> list[Box]:
    """The boxes of one image. `names` gives the class of each category id."""
    boxes, all_keys = [], [_flat_keys(annotation) for annotation in annotations]
    for keys in all_keys:
        annotation = keys.get('id', f'of image {keys["image_id"]}')
        with parsing(f'{ann_file}, annotation {annotation}'):
            boxes.append(_box(keys, names, crowd_masks, bbox_format))
    _link_by_tags(boxes, [parse_id(keys.get(LINK_TAG)) for keys in all_keys])
    # Label Studio writes `ignore` on every annotation, and no attributes.
    if all('ignore' in keys and not keys.keys() & {'side', 'object_id'} for keys in all_keys):
        return _join_rectangles_and_polygons(boxes)
    return boxes
