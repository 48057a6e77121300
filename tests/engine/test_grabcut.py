import numpy as np
import pytest
import torch

from mmhandobj.engine.grabcut import refined_mask


def test_a_fat_mask_shrinks_to_the_colours_of_its_core():
    image = np.random.default_rng(0).integers(20, 40, (120, 160, 3), np.uint8)
    image[40:80, 60:100] += np.array([60, 100, 180], np.uint8)
    probs, truth = torch.zeros(2, 60, 80)
    probs[16:44, 26:54], probs[24:36, 34:46], truth[20:40, 30:50] = 0.8, 1, 1
    assert torch.equal(refined_mask(image, probs), truth)


@pytest.mark.parametrize('value', [0.0, 1.0])
def test_a_frame_of_one_class_stays_so(value):
    probs = torch.full((30, 40), value)
    assert torch.equal(refined_mask(np.zeros((30, 40, 3), np.uint8), probs), probs)
