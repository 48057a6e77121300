"""Predictions as COCO annotations, to correct in a labelling tool and then to train on."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2

from ...io.atomic import replacing
from ...io.images import image_size
from ...io.masks import read_hand_mask
from ...structures.format_version import FORMAT_VERSION

# Smaller regions are specks that a person would only have to delete.
_MIN_AREA = 0.0005


def _outlined_hands(mask_path: Path) -> Iterator[dict]:
    mask = read_hand_mask(str(mask_path))
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        outline, area = cv2.approxPolyDP(contour, 1, closed=True), cv2.contourArea(contour)
        if area >= _MIN_AREA * mask.size and len(outline) >= 3:
            box, points = list(cv2.boundingRect(contour)), outline.ravel().tolist()
            yield dict(name='hand', bbox=box, area=area, segmentation=[points])


def _boxes(record: dict, first_id: int) -> Iterator[dict]:
    """Objects first, so that a hand's link is an offset from `first_id`."""
    for name, key in (('object', 'objects'), ('hand', 'hands')):
        for found in record[key]:
            x1, y1, x2, y2 = found['bbox']
            width, height = round(x2 - x1, 1), round(y2 - y1, 1)
            box = dict(name=found.get('label', name), bbox=[x1, y1, width, height])
            box.update(area=round(width * height), segmentation=[], score=found['score'])
            # CVAT keeps `attributes` but renumbers ids, so a link there would come back wrong.
            box['attributes'] = {key: found[key] for key in ('side', 'contact') if found.get(key)}
            if found.get('object') is not None and found['contact'] != 'none':
                box['object_id'] = first_id + found['object']
            yield box


def write_coco(predictions: Path, out: Path, classes: Sequence[str]) -> None:
    """File names are relative to `images/`, beside the predictions."""
    folder, images = predictions.parent, []
    annotations: list[dict] = []
    with predictions.open() as lines:
        for image_id, record in enumerate(map(json.loads, lines), start=1):
            width, height = image_size(folder / record['image'])
            name = record['image'].removeprefix('images/')
            images.append(dict(id=image_id, file_name=name, width=width, height=height))
            if 'mask' in record:
                found = _outlined_hands(folder / record['mask'])
            else:
                found = _boxes(record, len(annotations) + 1)
            for each in found:
                ids = dict(id=len(annotations) + 1, image_id=image_id)
                category_id = classes.index(each.pop('name')) + 1
                annotations.append(dict(ids, category_id=category_id, iscrowd=0, **each))
    coco = dict(
        info=dict(description='Model-labelled by mmhandobj', format_version=FORMAT_VERSION),
        licenses=[],
        categories=[dict(id=i, name=name, supercategory='') for i, name in enumerate(classes, 1)],
        images=images,
        annotations=annotations,
    )
    with replacing(out) as file:
        file.write(json.dumps(coco).encode())
