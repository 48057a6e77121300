"""Instance masks and owners, from a COCO file through the zoo's augmentation."""

import json

import numpy as np
import pytest
from mmdet.registry import DATASETS
from pycocotools import mask as coco_mask
from support import build

from mmhandobj.datasets.transforms import RandomGloves
from mmhandobj.datasets.transforms.gloves import glove_region
from mmhandobj.io.images import write_image
from mmhandobj.structures.schema import PORTABLE, UNKNOWN
from mmhandobj.utils.errors import InputError

SHAPE = 60, 80
SQUARE = np.zeros(SHAPE, np.uint8)
SQUARE[20:40, 10:30] = 1
CODE = dict(size=SHAPE, counts=coco_mask.encode(np.asfortranarray(SQUARE))['counts'].decode())
HAND = dict(category_id=1, bbox=[10, 20, 20, 20], side='left', contact='portable', object_id=2)
CUP = dict(category_id=2, bbox=[30, 20, 10, 10], segmentation=[])


def dataset(folder, hand, *steps, **options):
    """One image, which is white exactly on the hand, and one without annotations."""
    write_image(folder / 'a.png', np.dstack([255 * SQUARE] * 3))
    coco = dict(
        images=[dict(id=key, file_name='a.png') for key in (1, 2)],
        categories=[dict(id=1, name='hand'), dict(id=2, name='object')],
        annotations=[dict(HAND | hand, id=1, image_id=1), dict(CUP, id=2, image_id=1)],
    )
    (folder / 'a.json').write_text(json.dumps(coco))
    load = [dict(type='LoadImageFromFile'), dict(type='LoadHandAnnotations', with_mask=True)]
    cfg = dict(type='HandObjectCocoDataset', data_root=str(folder), ann_file='a.json', **options)
    pipeline = [*load, *steps, dict(type='PackHandInputs')]
    return build(dict(cfg, data_prefix=dict(img=''), pipeline=pipeline), 'mmdet', DATASETS)


@pytest.mark.parametrize('segmentation', [CODE, [[10, 20, 29, 20, 29, 39, 10, 39]]])
def test_an_outline_is_loaded_and_an_empty_one_is_unknown(segmentation, tmp_path):
    truth = dataset(tmp_path, dict(segmentation=segmentation))[0]['data_samples'].gt_instances
    assert np.array_equal(truth.masks.masks, [SQUARE, 0 * SQUARE])


def test_an_outline_of_another_size_is_refused(tmp_path):
    with pytest.raises(InputError, match='it is 60x80, but the image is 80x60'):
        dataset(tmp_path, dict(segmentation=dict(CODE, size=SHAPE[::-1])))[0]


@pytest.mark.parametrize(
    ('keys', 'code'),
    [
        (dict(wearer=True), 1),
        (dict(wearer='False'), 0),
        (dict(attributes=dict(wearer=0)), 0),
        ({}, UNKNOWN),
    ],
)
def test_the_owner_is_read(keys, code, tmp_path):
    truth = dataset(tmp_path, keys)[0]['data_samples'].gt_instances
    assert truth.wearers.tolist() == [code, UNKNOWN]


def test_having_keeps_the_images_with_such_a_hand(tmp_path):
    assert len(dataset(tmp_path, dict(glove=True))) == 2
    assert len(dataset(tmp_path, dict(glove=True), having=dict(glove=True))) == 1


def test_a_warp_keeps_pixels_masks_boxes_and_sides_together(tmp_path):
    np.random.seed(0)
    warp = dict(type='RandomInstanceWarp', size=(96, 96), zoom=(0.5, 0.7), degrees=30)
    warped, sides = dataset(tmp_path, dict(segmentation=CODE), warp), set()
    for item in (warped[0] for _ in range(12)):
        sample = item['data_samples']
        truth, white = sample.gt_instances, item['inputs'][0].numpy() > 127
        assert (truth.masks.masks[0] != white).sum() <= 2
        y, x = truth.masks.masks[0].nonzero()
        assert truth.bboxes[0].tolist() == [x.min(), y.min(), x.max() + 1, y.max() + 1]
        assert truth.sides[0] == (np.linalg.det(sample.homography_matrix) < 0)
        assert (truth.links[0], truth.contacts[0]) == (1, PORTABLE)
        sides.add(int(truth.sides[0]))
    assert sides == {0, 1}


def test_a_glove_covers_the_end_of_the_arm_that_is_far_from_the_border():
    arm = np.zeros((100, 60), np.uint8)
    arm[:80, 20:30] = 1  # from the top, with a radius of 5
    rows = glove_region(arm, length=4).nonzero()[0]
    assert (rows.min(), rows.max()) == (60, 79)


def test_gloves_change_the_hand_and_nothing_else():
    np.random.seed(0)
    image = np.full((*SHAPE, 3), (120, 150, 200), np.uint8)
    painted = RandomGloves(prob=1)(dict(img=image, gt_seg_map=SQUARE))['img']
    changed = (painted != image).any(axis=2)
    assert changed[20:40, 10:30].all()
    assert changed.sum() == changed[19:41, 9:31].sum()
