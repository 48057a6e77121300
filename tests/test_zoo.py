"""The shipped weights. The two with DINOv2 fetch their backbone from Hugging Face."""

import hashlib
from pathlib import Path

import numpy as np
import pytest
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO

from mmhandobj.apis import HandObjectInferencer, HandSegInferencer
from mmhandobj.checkpoints import ZOO, checkpoint_path


def test_the_weights_are_small_and_their_cards_have_their_hashes():
    contents = [checkpoint_path(name).read_bytes() for name in ZOO]
    cards = (Path(__file__).parent.parent / 'docs/zoo.md').read_text(encoding='utf-8')
    assert sum(map(len, contents)) < 50e6
    assert all(hashlib.sha256(content).hexdigest() in cards for content in contents)


@pytest.mark.parametrize('name', ZOO)
def test_frames_of_any_size_without_hands(name):
    shapes = [(1, 1), (33, 501), (640, 360), (2160, 3840)]
    frames = [np.full((*shape, 3), 128, np.uint8) for shape in shapes]
    if name in HandObjectInferencer.list_models():
        found = HandObjectInferencer(name).stream(frames, pred_score_thr=0.5)
        assert [prediction['hands'] for prediction in found] == [[]] * 4
    else:
        masks = [prediction['mask'] for prediction in HandSegInferencer(name).stream(frames)]
        assert [mask.shape for mask in masks] == shapes
        assert not any(mask.any() for mask in masks)


@pytest.mark.parametrize('name', HandSegInferencer.list_models())
def test_real_hands_are_found(real_data, name):
    coco = COCO(real_data('wild/train.json'))
    ids = sorted(set(coco.catToImgs[1]))[::200]
    paths = [real_data('wild/images') / coco.imgs[key]['file_name'] for key in ids]
    overlap = union = 0
    for key, found in zip(ids, HandSegInferencer(name).stream(paths), strict=True):
        hands = coco.loadAnns(coco.getAnnIds(imgIds=key, catIds=1))
        truth = np.any([coco.annToMask(hand) for hand in hands], axis=0)
        overlap += (found['mask'] & truth).sum()
        union += (found['mask'] | truth).sum()
    assert overlap / union > 0.75


@pytest.mark.parametrize('name', HandObjectInferencer.list_models())
def test_real_contacts_are_found(real_data, name):
    found = next(HandObjectInferencer(name).stream(real_data('video/cooking.mp4')))
    assert sorted(hand['side'] for hand in found['hands']) == ['left', 'right']
    assert all(hand['wearer'] and hand['contact_score'] > 0.5 for hand in found['hands'])
    held = [
        found['objects'][hand['object']] for hand in found['hands'] if hand['object'] is not None
    ]
    assert held
    assert all(coco_mask.area(each['segmentation']) > 100 for each in found['hands'] + held)
