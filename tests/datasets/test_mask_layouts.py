"""The public mask datasets, each in its own layout."""

import json
import shutil

import numpy as np
import pytest
from mmseg.registry import DATASETS
from pycocotools import mask as coco_mask
from scipy.io import savemat
from support import build

from mmhandobj.io.images import write_image
from mmhandobj.utils.errors import InputError


def masks(kind, **options):
    loading = [dict(type='LoadImageFromFile'), dict(type='LoadHandMask')]
    dataset = build(dict(type=kind, pipeline=loading, **options), 'mmseg', DATASETS)
    return [dataset[index]['gt_seg_map'] for index in range(len(dataset))]


def blank(path, height=6, width=8):
    write_image(path, np.zeros((height, width, 3), np.uint8))


@pytest.mark.parametrize(
    ('layout', 'split', 'images', 'labels', 'value', 'count'),
    [
        ('egtea', 'train', 'Images', 'Masks', 255, 3),
        ('gtea', 'train', 'Images', 'Masks', 255, 2),
        ('gtea', 'test', 'Images', 'Masks', 1, 1),
        ('edsh', 'EDSHK', 'EDSHK/img', 'EDSHK/mask', 255, 3),
        ('egohos', 'val', 'val/image', 'val/label', 2, 3),
        (dict(images='a', masks='b/{split}'), 'x', 'a', 'b/x', 255, 3),
    ],
)
def test_mask_folders(tmp_path, layout, split, images, labels, value, count):
    mask = np.zeros((6, 8), np.uint8)
    mask[0], mask[1] = value, 5 * (layout == 'egohos')  # 5 is an object in both hands
    for name in ('s1_tea_0001', 'S2_coffee_0001', 's4_cheese_0002'):
        blank(tmp_path / images / f'{name}.jpg')
        write_image(tmp_path / labels / f'{name}.png', mask)
    found = masks('HandMaskDataset', data_root=str(tmp_path), split=split, layout=layout)
    assert [each.sum(axis=1).tolist() for each in found] == [[8, 0, 0, 0, 0, 0]] * count


def test_egohands_counts_from_one_and_splits_by_video(tmp_path):
    square = np.array([[1.0, 1], [3, 1], [3, 3], [1, 3]])
    frames = np.zeros((1, 2), [(name, 'O') for name in ('myleft', 'yourright')])
    frames[0, 0], frames[0, 1] = (square, square + 1), (np.zeros((1, 0)), np.zeros((1, 0)))
    for video in ('CARDS_COURTYARD_B_T', 'CHESS_OFFICE_B_S'):
        for name in ('frame_0011', 'frame_0036'):
            blank(tmp_path / '_LABELLED_SAMPLES' / video / f'{name}.jpg')
        savemat(tmp_path / '_LABELLED_SAMPLES' / video / 'polygons.mat', dict(polygons=frames))
    for split in ('train', 'test'):
        both, none = masks('EgoHandsDataset', data_root=str(tmp_path), split=split)
        assert (both[0, 0], both.sum(), none.sum()) == (1, 14, 0)
    (tmp_path / '_LABELLED_SAMPLES/CHESS_OFFICE_B_S/frame_0011.jpg').unlink()
    with pytest.raises(InputError, match='2 frames, but its folder 1'):
        masks('EgoHandsDataset', data_root=str(tmp_path), split='train')


def test_real_egohands_polygons(real_data, tmp_path):
    video = tmp_path / 'CARDS_COURTYARD_B_T'
    shutil.copytree(real_data('formats/egohands') / video.name, video)
    for name in (video / 'frames.txt').read_text().split():
        blank(video / name, 720, 1280)
    areas = [m.mean() for m in masks('EgoHandsDataset', data_root=str(tmp_path), split='test')]
    assert len(areas) == 100
    assert 0.02 < np.median(areas) < 0.15


def test_real_visor_masks(real_data):
    paths = dict(ann_file='annotations/val', data_prefix=dict(img='rgb_frames'))
    found = masks('VisorMaskDataset', data_root=str(real_data('visor')), **paths)
    assert len(found) == 63
    assert 0.02 < np.mean(found) < 0.15


def coco_file(folder, annotations):
    blank(folder / 'a.jpg')
    categories = [dict(id=1, name='Hand'), dict(id=2, name='object')]
    shared = dict(image_id=1, category_id=1, bbox=[3, 2, 2, 2])
    annotations = [{**shared, 'id': i, **each} for i, each in enumerate(annotations)]
    coco = dict(images=[dict(id=1, file_name='a.jpg')], categories=categories)
    (folder / 'a.json').write_text(json.dumps(dict(coco, annotations=annotations)))
    return dict(data_root=str(folder), ann_file='a.json', data_prefix=dict(img=''))


def test_coco_polygons_and_both_run_length_codes(tmp_path):
    corner = np.zeros((6, 8), np.uint8, order='F')
    corner[5, 7] = 1
    compressed = dict(size=[6, 8], counts=coco_mask.encode(corner)['counts'].decode())
    shapes = [[[3, 2, 4, 2, 4, 3, 3, 3]], dict(size=[6, 8], counts=[0, '2', 46]), compressed]
    annotations = [*(dict(segmentation=shape) for shape in shapes), dict(category_id=2)]
    (mask,) = masks('CocoMaskDataset', **coco_file(tmp_path, annotations))
    assert (mask.sum(), mask[:2, 0].sum(), mask[5, 7]) == (7, 2, 1)
    file = tmp_path / 'a.json'
    file.write_text(file.read_text().replace('Hand', 'hands'))
    with pytest.raises(InputError, match="'hands' is neither"):
        masks('CocoMaskDataset', ann_file=str(file), data_prefix=dict(img=str(tmp_path)))
    with pytest.raises(InputError, match='no hand has a segmentation'):
        masks('CocoMaskDataset', **coco_file(tmp_path, [{}]))


@pytest.mark.parametrize('unknown', [[], [[]], None])
def test_the_box_of_a_hand_without_an_outline_is_ignored(tmp_path, unknown):
    hands = [dict(segmentation=[[0, 0, 3, 0, 3, 2, 0, 2]]), dict(segmentation=unknown)]
    (mask,) = masks('CocoMaskDataset', **coco_file(tmp_path, hands))
    assert mask[2:4, 3:5].tolist() == [[1, 255], [255, 255]]
    assert ((mask == 1).sum(), (mask == 255).sum()) == (12, 3)


def test_coco_masks_are_selected_as_boxes_are(tmp_path):
    paths = coco_file(tmp_path, [dict(segmentation=[[0, 0, 3, 0, 3, 2]], glove=True)])
    assert len(masks('CocoMaskDataset', having=dict(glove=True), name_pattern='^a', **paths)) == 1
    for selection in (dict(having=dict(glove=False)), dict(name_pattern='^b')):
        with pytest.raises(InputError, match='no image is left'):
            masks('CocoMaskDataset', **selection, **paths)


@pytest.mark.parametrize(('label', 'expected'), [(5, 5), (4, 255)])
def test_hand_boxes_confine_a_pseudo_label_or_mark_it_as_a_miss(tmp_path, label, expected):
    boxes = dict(type='mmdet.HandObjectCocoDataset', box_margin=0.5, **coco_file(tmp_path, [{}]))
    loading = [dict(type='LoadImageFromFile'), dict(type='LoadPseudoLabel')]
    cfg = dict(type='TargetImageDataset', images=boxes, label_pipeline=[], pipeline=loading)
    dataset = build(cfg, 'mmseg', DATASETS)
    dataset.label_dir = tmp_path
    write_image(tmp_path / '0000000.png', np.full((6, 8), label, np.uint8))
    packed = dataset[0]['gt_seg_map']
    assert (packed[1:6, 2:7] == expected).all()
    assert (packed == 0).sum() == 48 - 25


def test_hand_free_images_have_empty_masks(tmp_path):
    blank(tmp_path / 'a.png')
    assert not masks('HandFreeDataset', images=str(tmp_path))[0].any()
