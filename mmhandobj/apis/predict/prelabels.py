"""Predictions as COCO annotations, to correct in a labelling tool and then to train on.

Masks become polygons, because Label Studio imports no run-length encoding. Hand attributes go under
`attributes`, which is all that CVAT keeps of an annotation's own keys.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from ...datasets.coco_masks import decode_segmentation, trace_polygons
from ...datasets.detection.coco_annotations import LINK_TAG
from ...datasets.detection.coco_exports import PRELABEL_DESCRIPTION
from ...io.atomic import replacing
from ...io.images import image_size
from ...io.masks import read_hand_mask
from ...structures.format_version import FORMAT_VERSION

# Smaller regions and holes are specks that a person would only have to delete.
_MIN_SHARE_OF_IMAGE, _MIN_SHARE_OF_INSTANCE = 0.0005, 0.01


def _segmentor_annotations(mask_path: Path) -> Iterator[dict]:
    mask = read_hand_mask(str(mask_path))
    for polygon in trace_polygons(mask, _MIN_SHARE_OF_IMAGE * mask.size):
        points = np.array(polygon, np.int32).reshape(-1, 2)
        box, area = list(cv2.boundingRect(points)), cv2.contourArea(points)
        yield dict(name='hand', bbox=box, area=area, segmentation=[polygon])


def _detection_annotation(found: dict, default_name: str) -> dict:
    x1, y1, x2, y2 = found['bbox']
    width, height = round(x2 - x1, 1), round(y2 - y1, 1)
    area, polygons = round(width * height), []
    if rle := found.get('segmentation'):
        mask = np.ascontiguousarray(decode_segmentation(rle, rle['size']))
        pixels = cv2.countNonZero(mask)
        polygons = trace_polygons(mask, _MIN_SHARE_OF_INSTANCE * pixels)
        area = pixels if polygons else area
    keys = ('side', 'contact', 'wearer')
    return dict(
        name=found.get('label', default_name),
        bbox=[x1, y1, width, height],
        area=area,
        segmentation=polygons,
        score=found['score'],
        attributes={key: found[key] for key in keys if found.get(key) is not None},
    )


def _detector_annotations(record: dict, first_id: int) -> list[dict]:
    """Objects come first, so that a hand's link is an offset from `first_id`."""
    objects = [_detection_annotation(found, 'object') for found in record['objects']]
    hands = [_detection_annotation(found, 'hand') for found in record['hands']]
    for index, annotation in enumerate(objects):
        annotation['attributes'][LINK_TAG] = str(index + 1)
    for annotation, found in zip(hands, record['hands'], strict=True):
        if found.get('object') is not None and found['contact'] != 'none':
            annotation['object_id'] = first_id + found['object']
            annotation['attributes'][LINK_TAG] = str(found['object'] + 1)
    return objects + hands


def write_coco(predictions: Path, out: Path, classes: Sequence[str]) -> None:
    """Converts `predictions.jsonl`. File names are relative to the `images/` folder beside it."""
    folder, images = predictions.parent, []
    annotations: list[dict] = []
    with predictions.open() as lines:
        for image_id, record in enumerate(map(json.loads, lines), start=1):
            width, height = image_size(folder / record['image'])
            name = record['image'].removeprefix('images/')
            images.append(dict(id=image_id, file_name=name, width=width, height=height))
            if 'mask' in record:
                found = list(_segmentor_annotations(folder / record['mask']))
            else:
                found = _detector_annotations(record, len(annotations) + 1)
            for each in found:
                ids = dict(id=len(annotations) + 1, image_id=image_id)
                category_id = classes.index(each.pop('name')) + 1
                annotations.append(dict(ids, category_id=category_id, iscrowd=0, **each))
    coco = dict(
        info=dict(description=PRELABEL_DESCRIPTION, format_version=FORMAT_VERSION),
        licenses=[],
        categories=[dict(id=i, name=name, supercategory='') for i, name in enumerate(classes, 1)],
        images=images,
        annotations=annotations,
    )
    with replacing(out) as file:
        file.write(json.dumps(coco).encode())
