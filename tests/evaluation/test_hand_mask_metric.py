import pytest
import torch

from mmhandobj.evaluation import HandMaskMetric


def score(pairs, **options):
    metric = HandMaskMetric(**options)
    for predicted, truth in pairs:
        maps = dict(pred_sem_seg=predicted, gt_sem_seg=truth)
        metric.process({}, [{key: dict(data=torch.tensor([[row]])) for key, row in maps.items()}])
    return metric.evaluate(len(pairs))


def test_per_image_and_pooled_scores():
    scores = score(
        [
            ([1, 1, 1, 0], [0, 1, 1, 1]),  # IoU 2/4, F1 4/6
            ([1, 0, 0, 1], [1, 0, 0, 255]),  # 1, as the last pixel is ignored
            ([0, 0, 0, 0], [0, 0, 0, 0]),  # skipped
            ([0, 1, 0, 0], [0, 0, 0, 0]),  # 0
        ]
    )
    expected = dict(IoU=1.5 / 3, F1=(4 / 6 + 1) / 3, pooled_IoU=3 / 6, pooled_F1=6 / 9)
    expected.update(false_hand=1 / 8, false_alarms=1 / 2, IoU_with_hands=0.75, IoU_large_hands=0.75)
    assert scores == pytest.approx({f'hand/{name}': value for name, value in expected.items()})


def test_scoring_at_a_fixed_size():
    assert score([([1, 1, 0, 0], [0, 1, 0, 1])], size=(2, 1))['hand/IoU'] == 0.5
