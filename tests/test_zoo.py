"""The shipped weights. All but `hands-fast` fetch their backbone from Hugging Face."""

import hashlib
from pathlib import Path

import numpy as np
import pytest

from mmhandobj.apis import HandObjectInferencer, HandSegInferencer
from mmhandobj.checkpoints import ZOO, checkpoint_path
from mmhandobj.io.images import read_image


def test_the_weights_are_small_and_their_cards_have_their_hashes():
    contents = [checkpoint_path(name).read_bytes() for name in ZOO]
    cards = (Path(__file__).parent.parent / 'docs/zoo.md').read_text(encoding='utf-8')
    assert sum(map(len, contents)) < 25e6
    assert all(hashlib.sha256(content).hexdigest() in cards for content in contents)


@pytest.mark.parametrize('name', ZOO)
def test_frames_of_any_size_without_hands(name):
    shapes = [(1, 1), (33, 501), (640, 360), (2160, 3840)]
    frames = [np.full((*shape, 3), 128, np.uint8) for shape in shapes]
    if name == 'hand-object':
        found = HandObjectInferencer().stream(frames, pred_score_thr=0.5)
        assert [prediction['hands'] for prediction in found] == [[]] * 4
    else:
        masks = [prediction['mask'] for prediction in HandSegInferencer(name).stream(frames)]
        assert [mask.shape for mask in masks] == shapes
        assert not any(mask.any() for mask in masks)


@pytest.mark.parametrize('name', HandSegInferencer.list_models())
def test_real_hands_are_found(real_data, name):
    paths = sorted((real_data('UTG') / 'train').iterdir())[::80]
    found = HandSegInferencer(name)(paths)['predictions']
    truths = [
        read_image(p.parent.with_name('trainannot') / f'{p.stem}.png')[..., 0] > 0 for p in paths
    ]
    masks = np.array([prediction['mask'] for prediction in found])
    assert (masks & truths).sum() / (masks | truths).sum() > 0.75


def test_real_contacts_are_found(real_data):
    found = next(HandObjectInferencer().stream(real_data('video/cooking.mp4'), pred_score_thr=0.5))
    assert sorted(hand['side'] for hand in found['hands']) == ['left', 'right']
    assert all(hand['object'] is not None for hand in found['hands'])
