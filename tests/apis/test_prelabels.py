"""A detector's pre-labels, read back as they are and as CVAT exports them."""

import json

import cv2
import numpy as np
import pytest
from mmengine.registry import DATASETS
from support import build

from mmhandobj.apis.predict.prelabels import write_coco
from mmhandobj.datasets.coco_masks import segmentation_corners
from mmhandobj.io.images import write_image
from mmhandobj.structures.run_lengths import encode_mask
from mmhandobj.structures.schema import CLASSES, UNKNOWN

# A hand with a hole between its fingers, and a forearm that a watch cuts off.
HAND = np.zeros((120, 160), np.uint8)
HAND[10:70, 20:80], HAND[30:50, 40:60], HAND[75:110, 30:70] = 1, 0, 1
CUP = cv2.rectangle(np.zeros_like(HAND), (80, 20), (109, 49), 1, -1)


def through_cvat(coco):
    """CVAT renumbers, keeps only `attributes`, as text, and fits each box to its polygons."""
    for number, old in enumerate(reversed(coco['annotations']), start=1):
        attributes = dict.fromkeys(('side', 'contact', 'wearer'), '__undefined__')
        attributes.update({key: str(value) for key, value in old['attributes'].items()})
        old.update(id=number, attributes=dict(attributes, occluded=False))
        old.pop('object_id', None)
        if old['segmentation']:
            x1, y1, x2, y2 = segmentation_corners(old['segmentation'])
            old['bbox'] = [x1, y1, x2 - x1, y2 - y1]
    return dict(coco, info=dict(description=''))


@pytest.fixture(params=[dict, through_cvat], ids=['as written', 'through CVAT'])
def paths(request, tmp_path):
    write_image(tmp_path / 'images/a.jpg', np.zeros((120, 160, 3), np.uint8))
    holding = dict(side='right', contact='portable', object=1, wearer=False)
    record = dict(
        image='images/a.jpg',
        hands=[
            dict(holding, bbox=[20, 10, 80, 110], score=0.9, segmentation=encode_mask(HAND > 0)),
            dict(bbox=[120, 80, 150, 110], score=0.8, segmentation=None, wearer=None),
        ],
        objects=[
            dict(bbox=[0, 0, 9, 9], score=0.5, segmentation=encode_mask(HAND > 1)),
            dict(bbox=[80, 20, 110, 50], score=0.7, segmentation=encode_mask(CUP > 0)),
        ],
    )
    (tmp_path / 'predictions.jsonl').write_text(json.dumps(record))
    file = tmp_path / 'annotations.json'
    write_coco(tmp_path / 'predictions.jsonl', file, CLASSES)
    file.write_text(json.dumps(request.param(json.loads(file.read_text()))))
    return dict(data_root=str(tmp_path), ann_file=file.name, data_prefix=dict(img='images'))


def test_a_detector_gets_masks_owners_and_links(paths):
    steps = [dict(type='LoadHandAnnotations', with_mask=True), dict(type='PackHandInputs')]
    pipeline = [dict(type='LoadImageFromFile'), *steps]
    cfg = dict(type='mmdet.HandObjectCocoDataset', pipeline=pipeline, **paths)
    truth = build(cfg, 'mmdet', DATASETS)[0]['data_samples'].gt_instances
    unknown, cup, hand, other_hand = truth.masks.masks
    assert not (unknown | other_hand).any()
    assert (cup != CUP).sum() == 0
    assert (hand != HAND).sum() < 0.02 * HAND.sum()
    assert truth.wearers.tolist() == [UNKNOWN, UNKNOWN, 0, UNKNOWN]
    assert truth.sides.tolist() == truth.links.tolist() == [UNKNOWN, UNKNOWN, 1, UNKNOWN]


def test_a_segmentor_gets_the_hands_with_their_holes(paths):
    pipeline = [dict(type='LoadImageFromFile'), dict(type='LoadHandMask')]
    cfg = dict(type='mmseg.CocoMaskDataset', pipeline=pipeline, **paths)
    mask = build(cfg, 'mmseg', DATASETS)[0]['gt_seg_map']
    assert ((mask == 1) != HAND).sum() < 0.02 * HAND.sum()
    assert not mask[32:48, 42:58].any()
    assert (mask[80:110, 120:150] == 255).all()
