import numpy as np

from mmhandobj.datasets.transforms import PhotometricJitter

OFF = dict(colour_prob=0, grey_prob=0, blur_prob=0)


def apply(image, **options):
    image.flags.writeable = False
    return PhotometricJitter(**{**OFF, **options})(dict(img=image))['img']


def test_colour_jitter_keeps_grey_grey_and_within_its_strength():
    levels = [apply(np.full((2, 2, 3), 100, np.uint8), colour_prob=1) for _ in range(200)]
    assert np.ptp(levels, axis=-1).max() <= 1
    assert 60 <= np.min(levels) < 70 < 130 < np.max(levels) <= 140


def test_greyscale_weighs_bgr():
    assert apply(np.array([[[0, 0, 200]]], np.uint8), grey_prob=1).tolist() == [[[60, 60, 60]]]


def test_erasure_covers_its_area():
    erasure = dict(prob=1, area=(0.25, 0.25), ratio=(1, 1))
    assert apply(np.zeros((20, 20, 3), np.uint8), erasures=[erasure]).any(axis=2).sum() == 100
