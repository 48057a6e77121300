"""Sides, states and links through mmdet's transforms and the labelled mix."""

import numpy as np
import pytest
from mmdet.registry import DATASETS
from support import build

LOAD = [dict(type='LoadImageFromFile'), dict(type='LoadHandAnnotations')]
PACK = dict(type='PackHandInputs')


def scenes(folder, pipeline=()):
    return dict(
        type='HandObjectCocoDataset',
        data_root=str(folder),
        ann_file='train.json',
        data_prefix=dict(img='images'),
        pipeline=[*LOAD, *pipeline],
    )


def sample(folder, *steps, index=1):
    packed = build(scenes(folder, [*steps, PACK]), 'mmdet', DATASETS)[index]
    return packed['inputs'], packed['data_samples'].gt_instances


def flip(direction):
    return dict(type='RandomFlip', prob=1.0, direction=direction)


@pytest.mark.parametrize(
    ('directions', 'swapped'),
    [
        (['horizontal'], True),
        (['vertical'], True),
        (['diagonal'], False),
        (['horizontal'] * 2, False),
    ],
)
def test_a_mirror_swaps_sides_and_nothing_else(scenes_dir, directions, swapped):
    (_, before), (_, after) = sample(scenes_dir), sample(scenes_dir, *map(flip, directions))
    left, _, right, _ = before.sides.tolist()
    assert after.sides.tolist() == ([right, -1, left, -1] if swapped else [left, -1, right, -1])
    assert after.contacts.tolist() == [3, -1, 4, -1]
    assert after.links.tolist() == [1, -1, 3, -1]


def assert_attributes_match_the_pixels(image, truth):
    """Where a hand is whole, its thumb shows its side, and its object is the one in its column."""
    whole = 0
    for index in np.flatnonzero(truth.labels == 0):
        x1, y1, x2, y2 = truth.bboxes[index].round().int().tolist()
        if (link := truth.links[index]) >= 0:
            assert truth.labels[link] == 1
            assert truth.bboxes[link, ::2].tolist() == truth.bboxes[index, ::2].tolist()
        if abs((x2 - x1) - (y2 - y1)) <= 1 and x2 - x1 >= 27:
            halves = image[:, y1:y2, x1:x2].float().chunk(2, dim=2)
            assert truth.sides[index] == int(halves[0].mean() < halves[1].mean())
            whole += 1
    return whole


def test_attributes_survive_crops_filters_and_flips(scenes_dir):
    steps = [
        dict(type='RandomFlip', prob=0.5),
        dict(type='RandomCrop', crop_size=(90, 60), allow_negative_crop=True),
        dict(type='FilterAnnotations', min_gt_bbox_wh=(12, 12), keep_empty=False),
        dict(type='RandomFlip', prob=0.5),
        dict(type='Pad', size=(128, 96)),
    ]
    dataset = build(scenes(scenes_dir, [*steps, PACK]), 'mmdet', DATASETS)
    np.random.seed(0)
    whole = linked = orphaned = 0
    for index in [*range(8)] * 10:
        item = dataset[index]
        truth = item['data_samples'].gt_instances
        whole += assert_attributes_match_the_pixels(item['inputs'], truth)
        linked += (truth.links >= 0).sum()
        orphaned += ((truth.contacts > 0) & (truth.links < 0)).sum()
    assert min(whole, linked, orphaned) > 10


def test_mmdets_mosaic_keeps_the_links_of_its_tiles_apart(scenes_dir):
    mosaic = dict(type='Mosaic', img_scale=(128, 96), center_ratio_range=(1, 1))
    tiles = dict(scenes(scenes_dir, [dict(type='RandomFlip', prob=0.5)]), indices=[1])
    cfg = dict(type='MultiImageMixDataset', dataset=tiles, pipeline=[mosaic, PACK])
    item = build(cfg, 'mmdet', DATASETS)[0]
    truth = item['data_samples'].gt_instances
    assert truth.links[::2].tolist() == list(range(1, 16, 2))
    assert assert_attributes_match_the_pixels(item['inputs'], truth) == 8


def test_labelled_mixup_merges_pixels_boxes_and_attributes(scenes_dir):
    other = dict(scenes(scenes_dir), indices=[0])
    mix = dict(type='LabelledMixUp', dataset=other, alpha=3e12, beta=1e12, prob=1)
    double = dict(type='Resize', scale_factor=2.0)
    first_image, first = sample(scenes_dir, double, flip('horizontal'))
    second_image, second = sample(scenes_dir, double, index=0)
    image, mixed = sample(scenes_dir, double, flip('horizontal'), mix)
    assert (image - (0.75 * first_image + 0.25 * second_image)).abs().max() <= 1
    for key in ('bboxes', 'labels', 'sides', 'contacts'):
        assert mixed[key].tolist() == first[key].tolist() + second[key].tolist()
    assert mixed.links.tolist() == [1, -1, 3, -1, -1, 6, -1]
