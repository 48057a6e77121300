"""COCO files, with the optional hand keys `side`, `contact`, `object_id`, `wearer` and `glove`."""

from collections import Counter
from typing import Any

from mmdet.registry import DATASETS

from ...io.text import or_none, parsing, read_json
from ..coco_masks import parse_segmentation
from .base import Box, Frame, HandObjectDataset


def _id(value: Any) -> int | str | None:
    """One id for 7, 7.0 and "7"."""
    text = str(value).strip().removesuffix('.0')
    return None if or_none(value) is None else int(text) if text.isdecimal() else text


def _by_id(entries: list[dict], kind: str) -> dict:
    found = {_id(entry['id']): entry for entry in entries}
    if len(found) < len(entries):
        ((repeated, _),) = Counter(_id(entry['id']) for entry in entries).most_common(1)
        raise ValueError(f'two {kind} have the id {repeated}')
    return found


def _flag(keys: dict, key: str) -> bool | None:
    """One value for true, "True" and 1; None where the key is missing or empty."""
    if or_none(keys.get(key)) is None:
        return None
    text = str(keys[key]).strip().casefold().removesuffix('.0')
    if text not in ('true', 'yes', '1', 'false', 'no', '0'):
        raise ValueError(f'{key} is {keys[key]!r}, not true or false')
    return text in ('true', 'yes', '1')


def _box(annotation: dict, name: str) -> Box:
    x, y, width, height = map(float, annotation['bbox'])
    # CVAT nests custom keys under `attributes`.
    keys = {**(annotation.get('attributes') or {}), **annotation}
    return Box(
        name,
        (x, y, x + width, y + height),
        id=_id(annotation['id']),
        ignore=bool(float(or_none(annotation.get('iscrowd')) or 0)),
        side=or_none(keys.get('side')),
        contact=or_none(keys.get('contact')),
        object_id=_id(keys.get('object_id')),
        wearer=_flag(keys, 'wearer'),
        glove=_flag(keys, 'glove'),
        segmentation=parse_segmentation(annotation.get('segmentation')),
    )


@DATASETS.register_module()
class HandObjectCocoDataset(HandObjectDataset):
    """`ann_file` is a COCO file, and `data_prefix=dict(img=...)` the folder of its images."""

    def class_name(self, category: str) -> str:
        return category

    def _frame(self, image: dict) -> Frame:
        size = [or_none(image.get(key)) for key in ('width', 'height')]
        return Frame(
            str(self.folder('img') / image['file_name'].replace('\\', '/')),
            size=(int(float(size[0])), int(float(size[1]))) if all(size) else None,
            id=_id(image['id']),
        )

    def read_frames(self) -> list[Frame]:
        coco = read_json(self.ann_file)
        with parsing(self.ann_file):
            categories = _by_id(coco['categories'], 'categories')
            frames = {key: self._frame(v) for key, v in _by_id(coco['images'], 'images').items()}
            annotations = _by_id(coco['annotations'], 'annotations')
        for key, annotation in annotations.items():
            with parsing(f'{self.ann_file}, annotation {key}'):
                image_id, category_id = _id(annotation['image_id']), _id(annotation['category_id'])
                if image_id not in frames or category_id not in categories:
                    raise ValueError(f'image {image_id} or category {category_id} is not listed')
                name = self.class_name(categories[category_id]['name'])
                frames[image_id].boxes.append(_box(annotation, name))
        return list(frames.values())


@DATASETS.register_module()
class MeccanoDataset(HandObjectCocoDataset):
    """MECCANO's active objects: all 20 classes become `object`. It has no hand boxes."""

    def class_name(self, category: str) -> str:
        return 'object'
