"""Seeded property-based tests of the readers, transforms and metrics."""

import json

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from mmdet.registry import DATASETS
from support import build

from mmhandobj.datasets.detection import HandObjectCocoDataset
from mmhandobj.datasets.transforms import RandomWarp, ResizeToArea
from mmhandobj.evaluation import HandObjectMetric
from mmhandobj.evaluation.hand_mask_metric import overlap_scores
from mmhandobj.structures.schema import SIDES

sizes = st.tuples(st.integers(1, 300), st.integers(1, 300))
boxes = st.tuples(
    st.integers(-20, 90), st.integers(-20, 90), st.integers(1, 60), st.integers(1, 60)
)
hands = st.lists(st.tuples(boxes, st.sampled_from([*SIDES, None]), st.none() | boxes), max_size=4)


@given(hands, st.integers(0, 9), st.sampled_from([int, float, str]), st.booleans(), st.randoms())
def test_coco_reads_alike_however_it_is_written(
    tmp_path_factory, found, first_id, number, windows, order
):
    annotations, expected = [], []
    for box, side, held in found:
        hand = dict(bbox=box, category_id=1, side=side.upper() if side and windows else side)
        annotations.append(hand | dict(id=number(first_id + len(annotations))))
        if held:
            annotations[-1]['object_id'] = first_id + len(annotations)
            annotations.append(dict(id=first_id + len(annotations), bbox=held, category_id=2))
        expected.append((box[:2], SIDES.index(side) if side else -1, held[:2] if held else ()))
    order.shuffle(annotations)
    coco = dict(
        images=[dict(id=first_id, file_name='a.jpg')],
        categories=[dict(id=1, name='Hand'), dict(id=2, name='object')],
        annotations=[
            dict(each, image_id=number(first_id), bbox=[*map(number, each['bbox'])])
            for each in annotations
        ],
    )
    file = tmp_path_factory.getbasetemp() / 'property.json'
    saved = dict(encoding='utf-8-sig', newline='\r\n') if windows else {}
    file.write_text(json.dumps(coco, indent=1), **saved)
    read = HandObjectCocoDataset(ann_file=str(file)).get_data_info(0)['instances']
    corners = [tuple(instance['bbox'][:2]) for instance in read] + [()]
    rows = zip(read, corners, strict=False)
    hands = [(at, i['side'], corners[i['link']]) for i, at in rows if i['bbox_label'] == 0]
    assert sorted(hands) == sorted(expected)


STEPS = [
    *(
        dict(type='RandomFlip', prob=1.0, direction=way)
        for way in ('horizontal', 'vertical', 'diagonal')
    ),
    dict(type='RandomCrop', crop_size=(70, 70), allow_negative_crop=True),
    dict(type='Resize', scale_factor=1.5),
    dict(type='FilterAnnotations', min_gt_bbox_wh=(15, 15), keep_empty=False),
    dict(type='Pad', size_divisor=32),
]


@given(st.lists(st.sampled_from(STEPS), max_size=5), st.integers(0, 7), st.integers(0, 99))
def test_sides_and_links_survive_any_chain_of_transforms(scenes_dir, steps, index, seed):
    def truth(steps):
        loading = [dict(type='LoadImageFromFile'), dict(type='LoadHandAnnotations')]
        paths = dict(
            data_root=str(scenes_dir), ann_file='train.json', data_prefix=dict(img='images')
        )
        pipeline = [*loading, *steps, dict(type='PackHandInputs')]
        dataset = build(
            dict(type='HandObjectCocoDataset', pipeline=pipeline, **paths), 'mmdet', DATASETS
        )
        return dataset[index]['data_samples'].gt_instances

    np.random.seed(seed)
    before, after = truth([]), truth(steps)
    mirrors = sum(step.get('direction') in ('horizontal', 'vertical') for step in steps)
    # The two hands of a scene differ in their state, which no transform changes.
    side_of = dict(zip(before.contacts.tolist(), before.sides.tolist(), strict=True))
    for hand in torch.where(after.labels == 0)[0]:
        assert after.sides[hand] == (side_of[int(after.contacts[hand])] + mirrors) % 2
        if (link := after.links[hand]) >= 0:
            assert after.labels[link] == 1
            assert after.bboxes[link, ::2].tolist() == after.bboxes[hand, ::2].tolist()


@given(st.tuples(st.integers(40, 200), st.integers(40, 200)), st.integers(0, 999))
def test_a_warp_keeps_the_mask_on_the_hand(shape, seed):
    np.random.seed(seed)
    mask = np.zeros(shape, np.uint8)
    mask[: shape[0] // 2, shape[1] // 3 :] = 1
    results = dict(img=np.dstack([255 * mask] * 3), gt_seg_map=mask)
    warped = RandomWarp((64, 48), any_turn_prob=0.5)(results)
    known = warped['gt_seg_map'] != 255
    assert warped['img'].shape == (48, 64, 3)
    assert known.mean() > 0.2
    assert ((warped['img'][..., 0] > 127) == warped['gt_seg_map'])[known].mean() > 0.98


@given(sizes, st.sampled_from([14, 32]))
def test_any_frame_resizes_to_whole_patches_of_bounded_area(shape, multiple):
    resized = ResizeToArea(90_000, multiple)(dict(img=np.zeros((*shape, 3), np.uint8)))
    height, width = resized['img'].shape[:2]
    assert height % multiple == width % multiple == 0
    assert 45_000 < height * width < 200_000


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(1, 99)), min_size=1))
def test_f1_lies_between_iou_and_one(counts):
    hits, errors = np.array(counts).T
    scores = overlap_scores(hits, hits + errors)
    assert 0 <= scores['IoU'] <= scores['F1'] < 1
    assert scores['pooled_F1'] == pytest.approx(
        2 * scores['pooled_IoU'] / (1 + scores['pooled_IoU'])
    )


@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=4), min_size=1, max_size=4))
def test_ap_is_the_recall_if_all_mistakes_score_lowest(hits):
    metric = HandObjectMetric()
    metric.dataset_meta = dict(classes=('hand', 'object'))
    for row in map(torch.tensor, hits):
        boxes = torch.tensor([[20.0 * x, 0, 20 * x + 10, 10] for x in range(len(row))])
        truth = dict(bboxes=boxes, labels=torch.zeros(len(row), dtype=torch.long))
        found = dict(truth, bboxes=boxes + 500 * ~row[:, None], scores=0.2 + 0.5 * row)
        nothing = {key: values[:0] for key, values in truth.items()}
        metric.process(
            {}, [dict(pred_instances=found, gt_instances=truth, ignored_instances=nothing)]
        )
    assert metric.evaluate(len(hits))['det/mAP'] == pytest.approx(np.concatenate(hits).mean())
