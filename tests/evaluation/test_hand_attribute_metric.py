import numpy as np
import pytest
import torch
from mmdet.structures.mask import BitmapMasks

from mmhandobj.evaluation import BootstrapMetric, HandAttributeMetric

A, B, CUP, TINY = [0, 0, 20, 20], [40, 0, 60, 20], [20, 0, 40, 20], [90, 90, 100, 100]
KEYS = 'bboxes', 'labels', 'sides', 'contacts', 'wearers', 'links'


def sample(predicted, labelled):
    def instances(rows):
        masks = np.zeros((len(rows), 100, 100), bool)
        for mask, ((x1, y1, x2, y2), *_) in zip(masks, rows, strict=True):
            mask[y1:y2, x1:x2] = True
        return {key: torch.tensor([row[i] for row in rows]) for i, key in enumerate(KEYS)}, masks

    (found, masks), (truth, true_masks) = instances(predicted), instances(labelled)
    return dict(
        ori_shape=(100, 100),
        pred_instances=dict(found, masks=torch.from_numpy(masks), scores=torch.ones(len(masks))),
        gt_instances=dict(truth, masks=BitmapMasks(true_masks, 100, 100)),
    )


def scores(metric, samples):
    metric.dataset_meta = dict(classes=('hand', 'object'))
    metric.process(None, samples)
    return metric.compute_metrics(metric.results)


def test_each_score_on_a_worked_example():
    cup = CUP, 1, -1, -1, -1, -1
    labelled = [(A, 0, 0, 3, 1, 3), (B, 0, 1, 3, 1, 3), (TINY, 0, 0, 0, 0, -1), cup]
    predicted = [([0, 0, 20, 15], 0, 0, 4, 1, 2), (B, 0, 1, 0, 1, -1), cup]
    free = [(A, 0, 0, 0, 0, -1)]
    images = [sample(predicted, labelled), sample(free, free), sample(free, []), sample([], [])]
    assert scores(HandAttributeMetric(), images) == pytest.approx(
        dict(
            recall=3 / 4,
            small_hand_recall=0,
            large_hand_recall=1,
            side=1,
            wearer=1,
            contact=(1 / 2 + 1) / 2,  # balanced; plain accuracy would be 2 / 3
            link=1 / 2,
            side_mask_IoU=(0.75 + 1) / 2,
            hand_mask_IoU=(7 / 9 + 1) / 2,
            object_mask_IoU=1,
            false_alarms=1 / 2,
        )
    )


def test_the_bootstrap_interval_of_a_share_is_the_binomial_one():
    images = [sample([(A, 0, 0, 0, 1, -1)], []), sample([], [])] * 50
    found = scores(BootstrapMetric(dict(type='mmdet.HandAttributeMetric')), images)
    assert found == pytest.approx(
        dict(false_alarms=0.5, false_alarms_low=0.402, false_alarms_high=0.598), abs=0.015
    )
