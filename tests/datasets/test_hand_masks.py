import cv2
import numpy as np
import pytest
import torch
from mmseg.registry import DATASETS
from PIL import Image
from support import build

from mmhandobj.io.images import write_image
from mmhandobj.io.masks import HandMaskReader, read_hand_mask
from mmhandobj.structures.pseudo_labels import pack_pseudo_label, unpack_pseudo_label
from mmhandobj.utils.errors import InputError

MASK = np.zeros((24, 32), np.uint8)
MASK[5:15, 9:20] = 1
SOFT_EDGED = cv2.blur(MASK * 255, (3, 3))
SOFT_EDGED[MASK > 0] |= 128
LOAD = [dict(type='LoadImageFromFile'), dict(type='LoadHandMask')]


def dataset(root, split='train'):
    cfg = dict(type='HandMaskDataset', data_root=str(root), split=split, pipeline=LOAD)
    return build(cfg, 'mmseg', DATASETS)


def palette_mask(indices=MASK, colours=(0, 0, 0, 128, 0, 0)):
    mask = Image.fromarray(indices).convert('P')
    mask.putpalette(colours)
    return mask


@pytest.mark.parametrize(
    ('name', 'mask'),
    [
        ('a.png', Image.fromarray(MASK)),
        ('a.png', Image.fromarray(MASK * 255)),
        ('a.png', Image.fromarray(MASK > 0)),
        ('a.png', Image.fromarray(MASK.astype(np.uint16) * 65535)),
        ('a.png', palette_mask()),
        ('a.png', palette_mask(MASK, [68, 1, 84, 253, 231, 36])),
        ('a.png', palette_mask(1 - MASK, [255, 255, 255, 0, 0, 0])),
        ('a.png', palette_mask(1 - MASK, [255, 0, 0, 0, 0, 0])),
        ('a.png', Image.fromarray(SOFT_EDGED)),
        ('a.png', Image.fromarray(SOFT_EDGED).quantize()),
        ('a.png', Image.fromarray(np.dstack([MASK * 255, MASK * 0, MASK * 0]))),
        ('a.png', Image.fromarray(MASK * 255).convert('RGBA')),
        ('a.png', Image.fromarray(np.dstack([MASK * 0 + 255] * 3 + [MASK * 255]))),
        ('a.png', Image.fromarray(np.dstack([MASK * 0] * 3 + [MASK * 255]))),
        ('a.png', Image.fromarray(np.dstack([SOFT_EDGED, SOFT_EDGED // 2, MASK * 0]))),
        ('a.JPG', Image.fromarray(MASK * 255)),
    ],
)
def test_masks_read_alike_however_they_are_saved(tmp_path, name, mask):
    write_image(tmp_path / 'train/a.JPEG', np.zeros((24, 32, 3), np.uint8))
    (tmp_path / 'trainannot').mkdir()
    mask.save(tmp_path / 'trainannot' / name)
    np.testing.assert_array_equal(dataset(tmp_path)[0]['gt_seg_map'], MASK)


@pytest.mark.parametrize('name', ['a.png', 'a.jpg'])
@pytest.mark.parametrize('level', [0, 255])
def test_empty_and_full_masks(tmp_path, name, level):
    write_image(tmp_path / name, np.full((24, 32), level, np.uint8))
    assert np.unique(read_hand_mask(tmp_path / name)).tolist() == [level // 255]


@pytest.mark.parametrize('quality', [30, 75, 95])
def test_jpeg_noise_is_no_second_label(tmp_path, quality):
    hand = cv2.ellipse(np.zeros((240, 320), np.uint8), (150, 130), (90, 41), 25, 0, 360, 255, -1)
    Image.fromarray(hand).save(tmp_path / 'a.jpg', quality=quality)
    assert (read_hand_mask(tmp_path / 'a.jpg') != hand // 255).sum() < 10
    red = np.dstack([hand, 0 * hand, 0 * hand])
    Image.fromarray(red).save(tmp_path / 'red.jpg', quality=quality)
    assert (read_hand_mask(tmp_path / 'red.jpg') != hand // 255).mean() < 0.01


TWO_LABELS = np.hstack([MASK, 2 * MASK])
VOC_COLOURS = np.uint8([[0, 0, 0], [128, 0, 0], [0, 128, 0]])


@pytest.mark.parametrize(
    ('mask', 'first'),
    [
        (Image.fromarray(TWO_LABELS), 1),
        (Image.fromarray(TWO_LABELS.astype(np.uint16)), 1),
        (palette_mask(TWO_LABELS, VOC_COLOURS.ravel().tolist()), 1),
        (Image.fromarray(VOC_COLOURS[TWO_LABELS]), (128, 0, 0)),
        (Image.fromarray(cv2.blur(VOC_COLOURS[TWO_LABELS], (1, 3))), (128, 0, 0)),
    ],
)
def test_two_labels_need_hand_values(tmp_path, mask, first):
    mask.save(tmp_path / 'a.png')
    with pytest.raises(InputError, match=r'all be hands, or a hand and other things.*hand_values'):
        read_hand_mask(tmp_path / 'a.png')
    hand = read_hand_mask(tmp_path / 'a.png', [first])
    assert (hand[6:14, 9:20].all(), hand[:, 32:].any()) == (True, False)


def test_two_labels_in_different_masks_need_hand_values(tmp_path):
    for label in (1, 2, 255):
        write_image(tmp_path / f'{label}.png', label * MASK)
    reader = HandMaskReader()
    assert np.array_equal(reader.read(f'{tmp_path}/1.png'), reader.read(f'{tmp_path}/255.png'))
    with pytest.raises(InputError, match=r'1\.png and .*2\.png have areas of 1 and of 2'):
        reader.read(f'{tmp_path}/2.png')


@pytest.mark.parametrize('faint', [2, 100, 127, 128, 200])
def test_a_second_label_is_not_dropped_silently(tmp_path, faint):
    write_image(tmp_path / 'a.png', np.hstack([MASK * 255, MASK * faint]))
    with pytest.raises(InputError, match=f'areas of {faint} and of 255.*hand_values'):
        read_hand_mask(tmp_path / 'a.png')
    assert read_hand_mask(tmp_path / 'a.png', [faint, 255]).sum() == 2 * MASK.sum()


def test_a_mask_of_0_1_and_255_needs_hand_values(tmp_path):
    write_image(tmp_path / 'a.png', np.array([[0, 1, 255]], np.uint8))
    with pytest.raises(InputError, match='hand_values'):
        read_hand_mask(tmp_path / 'a.png')
    assert read_hand_mask(tmp_path / 'a.png', hand_values=[1]).tolist() == [[0, 1, 0]]


@pytest.mark.parametrize(
    ('files', 'message'),
    [
        ({'train/a.png': MASK}, 'trainannot: no such folder'),
        ({'train/a.png': MASK, 'trainannot/b.png': MASK}, r'a\.png: no mask'),
        ({'train/a.png': MASK, 'train/a.jpg': MASK}, 'two images with one name'),
        ({'train/a.png': MASK, 'trainannot/a.png': MASK.T}, r'a\.png is 24x32 but .* 32x24.*EXIF'),
    ],
)
def test_faulty_sets_name_the_file(tmp_path, files, message):
    for name, image in files.items():
        write_image(tmp_path / name, image)
    with pytest.raises(InputError, match=message):
        dataset(tmp_path)[0]


@pytest.mark.parametrize(('name', 'sizes'), [('UTG', [654, 201]), ('Yale_Human_Grasp', [366, 122])])
def test_real_sets(real_data, name, sizes):
    splits = [dataset(real_data(name), split) for split in ('train', 'test')]
    assert [len(split) for split in splits] == sizes
    assert np.unique(splits[0][0]['gt_seg_map']).tolist() == [0, 1]


def test_packed_labels_round_trip_and_padding_has_no_weight():
    label, weight = torch.rand(500) > 0.5, torch.linspace(0, 1, 500)
    unpacked = unpack_pseudo_label(pack_pseudo_label(label, weight))
    torch.testing.assert_close(unpacked, (label.float(), weight), atol=0.004, rtol=0)
    assert unpack_pseudo_label(torch.tensor(255)) == (0, 0)


def test_pseudo_labels_stay_aligned_under_augmentation(tmp_path):
    # Blue shows the label and green the weight. The label file is at half the image's size.
    label, weight = torch.rand(2, 4, 4).round().repeat_interleave(12, 1).repeat_interleave(16, 2)
    image = (torch.stack([label, weight, weight * 0], dim=2) * 255).byte().numpy()
    write_image(tmp_path / 'frames/a.png', image.repeat(2, 0).repeat(2, 1))
    write_image(tmp_path / 'labels/0000000.png', pack_pseudo_label(label, weight).numpy())
    pipeline = [
        dict(type='LoadImageFromFile'),
        dict(type='LoadPseudoLabel'),
        dict(type='RandomResize', scale=(128, 96), ratio_range=(0.7, 1.5)),
        dict(type='RandomRotate', prob=1, degree=40),
        dict(type='RandomCrop', crop_size=(80, 100)),
        dict(type='RandomFlip', prob=0.5),
        dict(type='Pad', size=(110, 90)),
    ]
    cfg = dict(images=str(tmp_path / 'frames'), pipeline=pipeline, label_pipeline=[])
    frames = build(dict(type='TargetImageDataset', **cfg), 'mmseg', DATASETS)
    frames.label_dir = tmp_path / 'labels'
    np.random.seed(0)
    for _ in range(10):
        sample = frames[0]
        maps = torch.stack(unpack_pseudo_label(torch.from_numpy(sample['gt_seg_map'].copy())), 2)
        assert np.abs(maps.numpy() - sample['img'][..., :2] / 255).mean() < 0.03
