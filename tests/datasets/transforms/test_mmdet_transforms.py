"""Each of mmdet's transforms keeps links and masks with their hands, or is refused when built."""

import json
import random

import numpy as np
import pytest
from mmdet.datasets.transforms import RandomErasing
from mmdet.registry import DATASETS
from mmdet.structures.bbox import HorizontalBoxes
from support import build

from mmhandobj.io.images import write_image
from mmhandobj.structures.schema import HAND, OBJECT, PORTABLE, UNKNOWN
from mmhandobj.utils.errors import InputError

PACK = dict(type='PackHandInputs')
SQUARE = dict(img_scale=(96, 96))


@pytest.fixture(scope='module')
def folder(tmp_path_factory):
    """A white hand, and at its centre its object, which has no outline."""
    folder, image = tmp_path_factory.mktemp('linked'), np.zeros((64, 96, 3), np.uint8)
    image[20:44, 30:60] = 255
    write_image(folder / 'a.png', image)
    outline = [[30, 20, 59, 20, 59, 43, 30, 43]]
    hand = dict(bbox=[30, 20, 30, 24], segmentation=outline, contact='portable', object_id=2)
    coco = dict(
        images=[dict(id=1, file_name='a.png')],
        categories=[dict(id=1, name='hand'), dict(id=2, name='object')],
        annotations=[
            dict(id=2, image_id=1, category_id=2, bbox=[39, 26, 12, 12]),
            dict(hand, id=1, image_id=1, category_id=1),
        ],
    )
    (folder / 'a.json').write_text(json.dumps(coco))
    return folder


def config(folder, steps, with_mask):
    loading = [
        dict(type='LoadImageFromFile'),
        dict(type='LoadHandAnnotations', with_mask=with_mask),
    ]
    paths = dict(data_root=str(folder), ann_file='a.json', data_prefix=dict(img=''))
    return dict(type='HandObjectCocoDataset', pipeline=[*loading, *steps], **paths)


def dataset(folder, steps, with_mask, wrapped=False):
    cfg = config(folder, [] if wrapped else [*steps, PACK], with_mask)
    if wrapped:
        cfg = dict(type='MultiImageMixDataset', dataset=cfg, pipeline=[*steps, PACK])
    return build(cfg, 'mmdet', DATASETS)


def samples(dataset, count=25):
    np.random.seed(0)
    random.seed(0)
    items = (dataset[0] for _ in range(count))
    return [(item['inputs'][0].numpy(), item['data_samples'].gt_instances) for item in items]


def assert_links_hold(found):
    links = 0
    for _, truth in found:
        hands = truth[truth.labels == HAND]
        assert (hands.contacts == PORTABLE).all()
        assert (truth.links[truth.labels == OBJECT] == UNKNOWN).all()
        linked = hands[hands.links != UNKNOWN]
        objects = truth[linked.links]
        assert len(set(linked.links.tolist())) == len(linked)
        assert (objects.labels == OBJECT).all()
        assert (objects.bboxes[:, :2] >= linked.bboxes[:, :2]).all()
        assert (objects.bboxes[:, 2:] <= linked.bboxes[:, 2:]).all()
        links += len(linked)
    assert links >= len(found) / 3


WITH_MASKS = [
    dict(type='CachedMosaic', max_cached_images=5, pad_val=0, **SQUARE),
    dict(type='MinIoURandomCrop', min_ious=(0.0,)),
    dict(type='RandomErasing', n_patches=2, ratio=0.3, img_border_value=0, bbox_erased_thr=0.5),
    dict(type='RandomCrop', crop_size=(50, 50)),
    dict(type='Expand', prob=1),
    dict(type='RandomResize', scale=(128, 128), ratio_range=(1.0, 2.0), keep_ratio=True),
    dict(type='FixShapeResize', width=120, height=120, keep_ratio=True),
    dict(type='RandomFlip', prob=0.9, direction=['horizontal', 'vertical', 'diagonal']),
    dict(type='FilterAnnotations', min_gt_bbox_wh=(2, 2)),
    *(
        dict(type=name, img_border_value=0)
        for name in ('Rotate', 'ShearX', 'ShearY', 'TranslateX', 'TranslateY')
    ),
    dict(type='RandomOrder', transforms=[dict(type='Sharpness'), dict(type='Pad', size=(99, 99))]),
]
BOXES_ONLY = [
    dict(type='Mosaic', **SQUARE),
    dict(type='MixUp', **SQUARE),
    dict(type='CachedMixUp', max_cached_images=2, **SQUARE),
    dict(type='CachedMosaic', img_scale=(96, 64), max_cached_images=5),
    dict(type='RandomAffine'),
    dict(type='RandomShift', prob=1, max_shift_px=8),
    dict(type='RandomCrop', crop_size=(50, 50), recompute_bbox=True),
    dict(type='RandomChoice', transforms=[[dict(type='RandomAffine')]]),
]


def name(step):
    return step['type']


@pytest.mark.parametrize('step', WITH_MASKS, ids=name)
def test_links_and_masks_survive(folder, step):
    found = samples(dataset(folder, [step], with_mask=True))
    assert_links_hold(found)
    for pixels, truth in found:
        assert not truth.masks.masks[truth.labels.numpy() == OBJECT].any()
        hands = truth.masks.masks.any(axis=0)
        # The last bit of an erased hand is white, but has lost its label.
        assert (pixels[hands] > 100).sum() >= 0.85 * hands.sum()
    assert sum(truth.masks.masks.sum() for _, truth in found) > 0.7 * sum(
        (pixels > 127).sum() for pixels, _ in found
    )


@pytest.mark.parametrize('step', BOXES_ONLY, ids=name)
def test_links_survive_and_masks_are_refused(folder, step):
    wrapped = step['type'] in ('Mosaic', 'MixUp')
    assert_links_hold(samples(dataset(folder, [step], with_mask=False, wrapped=wrapped)))
    with pytest.raises(InputError, match='cannot be used with LoadHandAnnotations'):
        dataset(folder, [step], with_mask=True, wrapped=wrapped)


def test_a_mosaic_of_mosaics_keeps_every_copy_apart(folder):
    mosaic = dict(type='CachedMosaic', max_cached_images=5, center_ratio_range=(1, 1), **SQUARE)
    found = samples(dataset(folder, [mosaic, mosaic], with_mask=False), count=15)
    assert_links_hold(found)
    assert (found[-1][1].links != UNKNOWN).sum() == 16


def test_copy_paste_is_refused_when_it_is_built(folder):
    with pytest.raises(InputError, match=r'CopyPaste .* without their sides'):
        dataset(folder, [dict(type='CopyPaste')], with_mask=True, wrapped=True)


def test_erasing_drops_the_same_boxes_with_and_without_attributes(folder):
    erase = RandomErasing(n_patches=3, ratio=0.4, bbox_erased_thr=0.5)
    loaded, counts = build(config(folder, [], False), 'mmdet', DATASETS), set()
    for seed in range(60):
        ours, plain = loaded[0], loaded[0]
        plain['gt_bboxes'] = HorizontalBoxes(plain['gt_bboxes'].tensor)
        for results in (ours, plain):
            np.random.seed(seed)
            erase(results)
        assert ours['gt_bboxes'].tensor.tolist() == plain['gt_bboxes'].tensor.tolist()
        assert ours['gt_bboxes_labels'].tolist() == plain['gt_bboxes_labels'].tolist()
        counts.add(len(ours['gt_bboxes']))
    assert counts == {0, 1, 2}


def test_labelled_mixup_carries_masks_and_unlabelled_classes(folder):
    other = dict(config(folder, [], False), unlabelled_classes=['object'])
    steps = [
        dict(type='Resize', scale_factor=2.0),
        dict(type='RandomFlip', prob=1.0),
        dict(type='LabelledMixUp', dataset=other, prob=1),
    ]
    sample = dataset(folder, steps, with_mask=True)[0]['data_samples']
    boxes = sample.gt_instances.masks.get_bboxes('hbox').tensor.tolist()
    assert boxes == [[0, 0, 0, 0], [72, 40, 132, 88], [60, 40, 120, 88]]
    assert sample.gt_instances.links.tolist() == [UNKNOWN, 0, UNKNOWN]
    assert sample.unlabelled == [False, True]
