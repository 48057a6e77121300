import json
from fractions import Fraction

import numpy as np
from pycocotools import mask as coco_mask

from mmhandobj.apis.predict.records import detection_record
from mmhandobj.structures.detections import Detection, Hand
from mmhandobj.structures.frame import Frame
from mmhandobj.structures.frame_result import FrameResult

IMAGE, BOX = np.zeros((6, 9, 3), np.uint8), (1.0, 2.0, 3.0, 4.0)


def test_a_line_holds_all_that_the_model_knows():
    mask = np.random.default_rng(0).random((6, 9)) > 0.5
    scores = dict(left_score=0.123456, contact_score=1.0, wearer_score=0.0)
    hand = Hand(bbox=BOX, score=0.5, mask=mask, side='right', wearer=False, **scores)
    result = FrameResult(Frame('a.mp4', 1, IMAGE, Fraction(1, 30), 'a/1'), [hand])
    line = json.loads(json.dumps(detection_record(result)))
    (found,) = line['hands']
    assert line['time'] == 0.033333
    assert np.array_equal(coco_mask.decode(found['segmentation']), mask)
    assert [found[key] for key in ('wearer', *scores)] == [False, 0.1235, 1.0, 0.0]


def test_what_the_model_does_not_know_is_null():
    found = [Hand(bbox=BOX, score=0.5)], [Detection(bbox=BOX, score=0.5)]
    line = detection_record(FrameResult(Frame('a.jpg', 0, IMAGE, None, 'a'), *found))
    box = dict(bbox=list(BOX), score=0.5, segmentation=None)
    unknown = 'side', 'contact', 'object', 'wearer', 'left_score', 'contact_score', 'wearer_score'
    hand = box | dict.fromkeys(unknown)
    assert line == dict(file='a.jpg', frame=0, time=None, hands=[hand], objects=[box])
