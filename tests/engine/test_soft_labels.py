from collections import Counter

import numpy as np
import pytest
from mmengine.registry import DATASETS
from support import build

from mmhandobj.datasets.detection.base import Box, Frame, box_iou
from mmhandobj.engine import soft_labels
from mmhandobj.engine.soft_labels import align_to_counts, fuse_detections
from mmhandobj.utils.errors import InputError

CLASSES = ('Forceps', 'Scissors', 'Empty')


def scored(score, name, x=0):
    return score, dict(name=name, corners=[x, 0, x + 20, 20])


def frame_with(*names):
    return Frame('labelled.png', [Box(name, (0, 0, 9, 9)) for name in names])


def test_teachers_are_averaged_in_each_place():
    first = [scored(0.6, 'forceps'), scored(0.2, 'Scissors', 1), scored(0.4, 'Empty', 50)]
    both, alone = fuse_detections([first, [scored(0.6, 'Scissors', 2)]], CLASSES)
    assert both.class_scores.mean(0) == pytest.approx([0.3, 0.4, 0])
    assert both.corners == pytest.approx([1, 0, 21, 20])
    assert (both.score, alone.score) == pytest.approx((0.7, 0.2))


def test_a_teacher_of_other_classes_is_refused():
    with pytest.raises(InputError, match="finds 'hand'"):
        fuse_detections([[scored(0.9, 'hand')]], CLASSES)


def test_alignment_gives_a_rare_class_its_share_and_keeps_the_ranking():
    scores = np.array([[0.9, 0.01, 0], [0.8, 0.02, 0], [0.7, 0.1, 0], [0.6, 0.2, 0]])
    probs = align_to_counts(scores, np.array([3, 1, 0]))
    assert probs.sum(0) == pytest.approx([3, 1, 0], abs=1e-6)
    assert probs.sum(1) == pytest.approx(1)
    assert (np.diff(probs[:, 1]) > 0).all()


def test_alignment_invents_no_class_and_loses_no_box():
    probs = align_to_counts(np.array([[0.9, 0, 0], [0, 0, 0.5]]), np.array([1, 1, 0]))
    assert probs.tolist() == [[1, 0, 0], [0, 0, 1]]


def test_weak_teachers_still_give_as_many_boxes_as_the_labels_have():
    found = [scored(0.4, 'Forceps'), scored(0.3, 'Empty', 30), scored(0.1, 'Empty', 60)]
    images = [fuse_detections([found], CLASSES)]
    (boxes,) = soft_labels.soft_labels(images, [frame_with('Forceps')], CLASSES, 0.5)
    assert [(box.name, box.ignore) for box in boxes] == [('Forceps', False), ('Empty', True)]


def test_a_sure_box_is_a_label_beyond_that_number():
    images = [fuse_detections([[scored(0.9, 'Empty'), scored(0.6, 'Empty', 30)]], CLASSES)]
    (boxes,) = soft_labels.soft_labels(images, [frame_with('Empty')], CLASSES, 0.5)
    assert [box.ignore for box in boxes] == [False, False]


@pytest.mark.parametrize(
    ('found', 'names', 'message'),
    [([], ['Empty'], 'find nothing'), ([scored(0.9, 'Empty')], [], 'has no box')],
)
def test_nothing_to_learn_from_is_an_error(found, names, message):
    with pytest.raises(InputError, match=message):
        soft_labels.soft_labels(
            [fuse_detections([found], CLASSES)], [frame_with(*names)], CLASSES, 0.5
        )


@pytest.mark.parametrize(('temperature', 'share'), [(1, 2 / 3), (0.5, 0.8), (0.01, 1)])
def test_classes_are_drawn_anew_with_their_sharpened_probabilities(monkeypatch, temperature, share):
    found = [
        [scored(0.6, 'Forceps'), scored(0.3, 'Scissors')],
        [scored(0.3, 'Forceps'), scored(0.6, 'Scissors')],
    ]
    monkeypatch.setattr(soft_labels, 'image_paths', lambda _: ['a.png', 'b.png'])
    monkeypatch.setattr(soft_labels, 'teacher_boxes', lambda *_: found)
    labelled = [frame_with('Forceps'), frame_with('Scissors')]
    monkeypatch.setattr(soft_labels, 'dataset_frames', lambda _: labelled)
    dataset = soft_labels.SoftLabelledDataset(
        'images', 'teacher', {}, temperature, metainfo=dict(classes=CLASSES)
    )
    np.random.seed(0)
    drawn = Counter(dataset[0]['instances'][0]['bbox_label'] for _ in range(1000))
    assert drawn[0] / 1000 == pytest.approx(share, abs=0.04)
    assert drawn[2] == 0


def test_real_teachers_find_the_true_boxes(scenes_dir, detector_checkpoint, tmp_path):
    images = str(scenes_dir / 'images')
    paths = dict(ann_file=str(scenes_dir / 'train.json'), data_prefix=dict(img=images))
    truth = dict(type='HandObjectCocoDataset', **paths)
    cfg = dict(type='SoftLabelledDataset', images=truth, like=truth, cache_dir=str(tmp_path))
    cfg['teachers'] = [str(detector_checkpoint)] * 2
    wanted, taught = (build(each, 'mmdet', DATASETS) for each in (truth, cfg))
    hits = [
        any(
            a['bbox_label'] == b['bbox_label'] and box_iou(a['bbox'], b['bbox']) > 0.5
            for b in taught[index]['instances']
        )
        for index in range(len(wanted))
        for a in wanted[index]['instances']
    ]
    assert sum(hits) > 0.8 * len(hits)
    for mistake, message in [(dict(teachers=[]), 'one teacher'), (dict(temperature=0), '0.01')]:
        with pytest.raises(InputError, match=message):
            build(cfg | mistake, 'mmdet', DATASETS)
