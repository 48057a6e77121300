import numpy as np
import pytest
import torch
from mmcv.transforms import Normalize
from mmengine.runner import Runner
from scipy import stats

from mmhandobj.datasets.transforms import BackgroundMixUp, blending
from mmhandobj.io.images import write_image
from mmhandobj.utils.errors import InputError

COLOUR = np.array([200, 100, 0], np.uint8)


@pytest.fixture
def backgrounds(tmp_path):
    write_image(tmp_path / 'a.png', np.full((30, 40, 3), COLOUR))
    return tmp_path


def quarter_mix(backgrounds):
    """Lambda is 0.75, to within rounding."""
    return BackgroundMixUp(backgrounds, alpha=3e12, beta=1e12, prob=1)


def draw_lambda(mix):
    return 1 - mix(dict(img=np.zeros((1, 1, 3), np.float32)))['img'][0, 0, 0] / 200


@pytest.mark.parametrize('dtype', [np.uint8, np.float16, np.float32, np.float64])
@pytest.mark.parametrize('size', [(1, 1), (7, 301), (333, 5)])
def test_equation_1(backgrounds, dtype, size):
    image = np.full((*size, 3), 40, dtype)
    mixed = quarter_mix(backgrounds)(dict(img=image))['img']
    assert (mixed.dtype, mixed.shape) == (dtype, image.shape)
    np.testing.assert_allclose(mixed, np.broadcast_to([80, 55, 30], image.shape), atol=1e-2)


def test_equation_2_and_prob(backgrounds):
    np.random.seed(0)
    mix = BackgroundMixUp(backgrounds, alpha=5, beta=2, prob=0.7)
    lambdas = np.array([draw_lambda(mix) for _ in range(2000)])
    assert np.mean(lambdas < 1) == pytest.approx(0.7, abs=0.03)
    assert stats.kstest(lambdas[lambdas < 1], stats.beta(5, 2).cdf).pvalue > 0.01


def test_by_default_the_labelled_image_dominates(backgrounds):
    mix = BackgroundMixUp(backgrounds)
    assert stats.beta(mix.alpha, mix.beta).cdf(0.5) < 0.05


def test_the_background_takes_the_form_of_the_image(backgrounds):
    mix, image = quarter_mix(backgrounds), np.full((4, 6, 3), 40, np.uint8)
    expected = mix(dict(img=image))['img']

    normalize = Normalize(mean=[1, 2, 3], std=[50, 60, 70], to_rgb=True)
    late, early = mix(normalize(dict(img=image))), normalize(dict(img=expected))
    np.testing.assert_allclose(late['img'], early['img'], atol=1e-4)
    np.testing.assert_allclose(mix(dict(img=image / 255))['img'], expected / 255, atol=1e-4)
    packed = mix(dict(inputs=torch.from_numpy(image).permute(2, 0, 1)))['inputs']
    np.testing.assert_array_equal(packed.permute(1, 2, 0), expected)
    for grey in (image[..., 0], image[..., :1]):
        mixed = mix(dict(img=grey))['img']
        assert mixed.shape == grey.shape
        assert (mixed == round(30 + 0.25 * (0.114 * 200 + 0.587 * 100))).all()


def test_labels_and_the_callers_arrays_are_untouched(backgrounds):
    image, boxes = np.zeros((8, 8, 3), np.uint8), np.array([[1.0, 2, 3, 4]])
    image.flags.writeable = boxes.flags.writeable = False
    sample = dict(img=image[:, ::-1], gt_bboxes=boxes, img_shape=(8, 8))
    mixed = quarter_mix(backgrounds)(sample)
    assert mixed['img'].any()
    assert not sample['img'].any()
    assert mixed.keys() == sample.keys()
    assert mixed['gt_bboxes'] is boxes


def test_the_cache_is_bounded_and_changes_nothing(tmp_path):
    for index in range(8):
        write_image(
            tmp_path / f'{index}.png', np.random.randint(256, size=(256, 512, 3), dtype='B')
        )
    runs = []
    for cache_mb, cached in ((0, 0), (1, 2), (99, 8)):
        np.random.seed(0)
        mix = BackgroundMixUp(tmp_path, prob=1, cache_mb=cache_mb)
        runs.append([mix(dict(img=np.zeros((9, 9, 3), np.uint8)))['img'] for _ in range(60)])
        assert len(mix._cache) == cached
    np.testing.assert_array_equal(runs[0], runs[1])
    np.testing.assert_array_equal(runs[0], runs[2])


class Lambdas(torch.utils.data.Dataset):
    def __init__(self, mix):
        self.mix = mix

    def __len__(self):
        return 4

    def __getitem__(self, index):
        return draw_lambda(self.mix)


@pytest.mark.parametrize('workers', [0, 2])
def test_workers_ranks_and_epochs_draw_differently_and_reproducibly(
    backgrounds, monkeypatch, workers
):
    def two_epochs(seed, rank):
        monkeypatch.setattr(blending, 'get_rank', lambda: rank)
        np.random.seed(seed)
        torch.manual_seed(seed)
        dataset = Lambdas(BackgroundMixUp(backgrounds, prob=1))
        cfg = dict(dataset=dataset, sampler=None, num_workers=workers)
        loader = Runner.build_dataloader(cfg, seed=seed)
        return [batch[0] for _ in range(2) for batch in loader]

    assert two_epochs(0, 0) == two_epochs(0, 0)
    assert len({*two_epochs(0, 0), *two_epochs(0, 1), *two_epochs(1, 0)}) == 24


def test_bad_arguments_fail_when_it_is_built(backgrounds):
    (backgrounds / 'empty').mkdir()
    for options, message in [
        (dict(backgrounds=backgrounds / 'absent'), 'no such folder'),
        (dict(backgrounds=backgrounds / 'empty'), 'no image in this folder'),
        (dict(backgrounds=backgrounds / 'a.png'), 'not one image'),
        (dict(backgrounds=backgrounds, alpha=0), 'must be positive'),
        (dict(backgrounds=backgrounds, prob=50), 'between 0 and 1'),
    ]:
        with pytest.raises(InputError, match=message):
            BackgroundMixUp(**options)
