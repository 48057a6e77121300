import json
from collections import Counter

import numpy as np
import pytest
import torch
from mmcv.transforms import Normalize
from mmengine.runner import Runner
from scipy import stats

from mmhandobj.datasets.transforms import BackgroundMixUp, background_pool, blending
from mmhandobj.io.images import read_image, write_image
from mmhandobj.utils.errors import InputError

COLOUR = np.array([200, 100, 0], np.uint8)


@pytest.fixture
def backgrounds(tmp_path):
    write_image(tmp_path / 'a.png', np.full((30, 40, 3), COLOUR))
    return tmp_path


def quarter_mix(backgrounds):
    """Lambda is 0.75, to within rounding."""
    return BackgroundMixUp(backgrounds, alpha=3e12, beta=1e12, prob=1)


def build_loader(dataset, workers, seed):
    # Forked, because a worker that starts afresh could not import this file.
    start = dict(multiprocessing_context='fork') if workers else {}
    cfg = dict(dataset=dataset, sampler=None, num_workers=workers, **start)
    return Runner.build_dataloader(cfg, seed=seed)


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


@pytest.fixture
def numbered(tmp_path):
    """60 backgrounds, each of the grey level that is its number."""
    for number in range(60):
        write_image(tmp_path / f'{number}.png', np.full((64, 64, 3), number, np.uint8))
    return tmp_path


class Numbers(torch.utils.data.Dataset):
    """The number of the background in each mix, which the image has almost no weight in."""

    def __init__(self, folder, length, **options):
        self.mix = BackgroundMixUp(folder, alpha=1e6, beta=1e12, prob=1, **options)
        self.length = length

    def __len__(self):
        return self.length

    def __getitem__(self, index):
        return int(self.mix(dict(img=np.zeros((4, 4 + index % 2, 3), np.uint8)))['img'][0, 0, 0])

    def all(self):
        return [self[index] for index in range(self.length)]


def test_a_background_is_decoded_once_for_several_mixes_that_are_spread_out(numbered, monkeypatch):
    read, decoded = background_pool.read_image, []
    monkeypatch.setattr(background_pool, 'read_image', lambda path: decoded.append(1) or read(path))
    np.random.seed(0)
    numbers = Numbers(numbered, 320).all()
    assert 320 / 8 <= len(decoded) <= 320 / 8 + 16
    assert max(Counter(numbers).values()) == 8
    assert np.mean(np.diff(numbers) == 0) < 0.15


@pytest.mark.parametrize('options', [dict(reuse=1), dict(cache_mb=0)])
def test_without_reuse_each_file_comes_once_in_a_pass(numbered, options):
    numbers = Numbers(numbered, 120, **options).all()
    assert sorted(numbers[:60]) == sorted(numbers[60:]) == list(range(60))
    assert numbers[:60] != numbers[60:]


def test_the_pool_keeps_to_its_memory(numbered):
    np.random.seed(0)
    numbers, sizes = Numbers(numbered, 100, cache_mb=0.04), []
    for index in range(100):
        numbers[index]
        sizes.append(numbers.mix.pool.nbytes)
    assert 3 * 64 * 64 * 3 <= max(sizes) <= 0.04 * 2**20


@pytest.mark.parametrize('workers', [0, 2])
def test_ranks_workers_and_epochs_go_through_all_files_and_a_seed_repeats_it(
    numbered, monkeypatch, workers
):
    def three_epochs(seed, rank, **options):
        monkeypatch.setattr(background_pool, 'get_dist_info', lambda: (rank, 2))
        np.random.seed(seed)
        torch.manual_seed(seed)
        loader = build_loader(Numbers(numbered, 10, **options), workers, seed)
        return [batch[0] for _ in range(3) for batch in loader]

    first_rank, second_rank = (three_epochs(0, rank, reuse=1) for rank in (0, 1))
    assert sorted(first_rank + second_rank) == list(range(60))
    assert three_epochs(0, 0) == three_epochs(0, 0) != three_epochs(1, 0)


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
        loader = build_loader(dataset, workers, seed)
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
        (dict(backgrounds=backgrounds, reuse=0), 'at least 1'),
        (dict(backgrounds=backgrounds, prob=50), 'between 0 and 1'),
    ]:
        with pytest.raises(InputError, match=message):
            BackgroundMixUp(**options)


def test_a_dataset_gives_its_images_without_boxes(scenes_dir, tmp_path):
    coco = json.loads((scenes_dir / 'train.json').read_text())
    dataset = dict(type='HandObjectCocoDataset', data_prefix=dict(img=str(scenes_dir / 'images')))
    with pytest.raises(InputError, match='known to be empty'):
        BackgroundMixUp(dict(dataset, ann_file=str(scenes_dir / 'train.json')))
    coco['annotations'] = [each for each in coco['annotations'] if each['image_id'] != 3]
    (tmp_path / 'a.json').write_text(json.dumps(coco))
    dataset['ann_file'] = str(tmp_path / 'a.json')
    mixed = BackgroundMixUp(dataset, alpha=1e-9, prob=1)(dict(img=np.zeros((96, 128, 3), np.uint8)))
    assert np.array_equal(mixed['img'], read_image(scenes_dir / 'images/3.png'))
    with pytest.raises(InputError, match='known to be empty'):
        BackgroundMixUp(dict(dataset, unlabelled_classes=['hand']))
