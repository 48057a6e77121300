import shutil

import pytest
import torch
from mmengine.registry import DATASETS
from support import build

from mmhandobj.datasets.detection.base import Box, Frame, box_iou
from mmhandobj.engine import pseudo_boxes
from mmhandobj.structures.detections import Hand
from mmhandobj.utils.errors import InputError


def scored(score, name, x=0, **keys):
    return score, dict(name=name, corners=[x, 0, x + 10, 10], **keys)


def test_a_hard_class_keeps_as_many_boxes_as_the_labels_have():
    images = [[scored(0.9 - i / 100, 'hand'), scored(0.3 - i / 100, 'object')] for i in range(8)]
    hand, held = (Box(name, (0, 0, 9, 9)) for name in ('hand', 'object'))
    labelled = [Frame('a', [hand, held]), Frame('b', [hand])]
    thresholds = pseudo_boxes.matching_thresholds(images, labelled)
    assert thresholds == pytest.approx(dict(hand=0.83, object=0.27))


def test_near_misses_are_ignored_and_links_to_dropped_boxes_go():
    image = [
        scored(0.9, 'hand', id=0, object_id=2),
        scored(0.3, 'hand', 20, id=1),
        scored(0.1, 'object', 40, id=2),
    ]
    boxes = pseudo_boxes.pseudo_labels(image, {}, default=0.4)
    assert [(b.id, b.ignore, b.object_id) for b in boxes] == [(0, False, None), (1, True, None)]


def test_one_place_has_one_class():
    image = [scored(0.5, 'scissors'), scored(0.6, 'forceps', 1), scored(0.4, 'scissors', 30)]
    assert pseudo_boxes.without_rivals(image) == image[1:]


def test_unsure_attributes_are_unknown():
    answers = dict(side='left', left_score=0.9, contact='none', contact_score=0.4)
    box = pseudo_boxes._box(Hand(bbox=(0, 0, 9, 9), score=1, **answers), 0)
    assert (box.side, box.contact) == ('left', None)


def test_the_teachers_labels_are_right_and_cached_by_content(
    scenes_dir, detector_checkpoint, tmp_path, monkeypatch
):
    images = shutil.copytree(scenes_dir / 'images', tmp_path / 'images')
    paths = dict(ann_file=str(scenes_dir / 'train.json'), data_prefix=dict(img=str(images)))
    truth = dict(type='HandObjectCocoDataset', **paths)
    cfg = dict(type='PseudoLabelledDataset', images=str(images), like=truth)
    cfg.update(teacher=str(detector_checkpoint), cache_dir=str(tmp_path / 'cache'))

    def instances(cfg):
        dataset = build(cfg, 'mmdet', DATASETS)
        return [dataset.get_data_info(index)['instances'] for index in range(len(dataset))]

    state, found = torch.get_rng_state(), instances(cfg)
    assert torch.equal(state, torch.get_rng_state())
    hits = [
        any(a['side'] == b['side'] and box_iou(a['bbox'], b['bbox']) > 0.5 for b in pseudo)
        for wanted, pseudo in zip(instances(truth), found, strict=True)
        for a in wanted
    ]
    assert sum(hits) > 0.8 * len(hits)

    monkeypatch.setattr(pseudo_boxes, 'Predictor', None)
    assert instances(cfg) == found
    shutil.copy(images / '0.png', images / '1.png')
    with pytest.raises(TypeError, match='not callable'):
        instances(cfg)
    with pytest.raises(InputError, match='train the teacher first'):
        instances(dict(cfg, teacher='missing.pth'))
