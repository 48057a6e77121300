import math

import torch
from mmengine.structures import InstanceData

from mmhandobj.structures.data_samples import to_hands_and_objects
from mmhandobj.structures.detections import Detection, Hand

CLASSES = ('hand', 'object', 'knife')


def instances(**more):
    return InstanceData(
        bboxes=torch.arange(16.0).reshape(4, 4),
        labels=torch.tensor([0, 1, 2, 0]),
        scores=torch.tensor([1, 0.25, 0.75, 0.5]),
        **{key: torch.as_tensor(value) for key, value in more.items()},
    )


def test_a_plain_detector_has_no_answers_about_hands():
    hands, objects = to_hands_and_objects(instances(), CLASSES, 0.6)
    assert hands == [Hand(bbox=(0, 1, 2, 3), score=1)]
    assert objects == [Detection(bbox=(8, 9, 10, 11), score=0.75, label='knife')]


def test_links_follow_their_objects_past_the_threshold():
    linked = instances(links=[2, -1, -1, 1])
    for score_thr, expected in ((0, [1, 0]), (0.5, [0, None])):
        hands, _ = to_hands_and_objects(linked, CLASSES, score_thr)
        assert [hand.object_index for hand in hands] == expected


def test_attributes_and_masks_stay_with_their_boxes():
    found = instances(
        sides=[1, -1, -1, -1],
        contacts=[3, -1, -1, 0],
        wearers=[0, -1, -1, -1],
        left_scores=[0.25, math.nan, math.nan, math.nan],
        masks=torch.eye(4, dtype=torch.bool)[:, None],
    )
    hands, objects = to_hands_and_objects(found, CLASSES, 0.5)
    assert [(h.side, h.contact, h.wearer, h.left_score) for h in hands] == [
        ('right', 'portable', False, 0.25),
        (None, 'none', None, None),
    ]
    assert [each.mask.argmax() for each in (*hands, *objects)] == [0, 3, 2]
