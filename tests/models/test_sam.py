import sys

import cv2
import numpy as np
import pytest
from support import cli

from mmhandobj.io.frames import still_frames
from mmhandobj.io.images import write_image
from mmhandobj.models.sam import Sam, chosen_outline
from mmhandobj.structures.detections import Hand
from mmhandobj.structures.frame_result import FrameResult


def test_the_outline_that_is_most_like_the_detectors_wins_unless_none_is():
    fingers, hand, own, hand_and_cup = (np.arange(100) < width for width in (10, 42, 40, 90))
    assert chosen_outline([hand_and_cup, fingers, hand], own) is hand
    assert chosen_outline([hand_and_cup, fingers], own) is own
    assert chosen_outline([hand_and_cup, fingers], None) is hand_and_cup


def test_sam_redraws_a_rough_mask_in_a_wide_frame(tmp_path):
    pytest.importorskip('transformers')
    truth = cv2.circle(np.zeros((120, 300), np.uint8), (220, 50), 30, 1, -1) > 0
    write_image(tmp_path / 'a.png', np.where(truth[..., None], (90, 140, 220), 40).astype(np.uint8))
    (frame,), rough = still_frames([tmp_path / 'a.png']), np.zeros_like(truth)
    rough[20:80, 190:250] = True
    result = FrameResult(frame, [Hand(bbox=(190.0, 20, 250, 80), score=1, mask=rough, side='left')])
    (hand,) = Sam().redraw(result).hands
    assert (hand.mask & truth).sum() / (hand.mask | truth).sum() > 0.95
    assert hand.side == 'left'


def test_sam_needs_its_library_and_a_detector(scenes_dir, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, 'transformers', None)
    command = 'predict', scenes_dir / 'images', '--sam', '--out', tmp_path
    with pytest.raises(SystemExit, match='add --model hand-object'):
        cli(*command)
    with pytest.raises(SystemExit, match=r'mmhandobj\[sam\]'):
        cli(*command, '--model', 'hand-object-fast')
    assert not any(tmp_path.iterdir())
