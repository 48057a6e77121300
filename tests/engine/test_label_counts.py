"""Training says what labels it found, and stops without any."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from mmengine.registry import DATASETS
from support import build
from torch import nn

from mmhandobj.engine import SanityHook
from mmhandobj.io.images import write_image
from mmhandobj.utils.errors import InputError


def logged(cfg, scope):
    lines = []
    runner = SimpleNamespace(
        model=nn.Identity(),
        train_dataloader=SimpleNamespace(dataset=build(cfg, scope, DATASETS)),
        logger=SimpleNamespace(info=lines.append),
    )
    SanityHook().before_train(runner)
    return [line.rpartition('.json: ')[2] for line in lines]


def test_boxes_are_counted_in_every_part(scenes_dir):
    boxes = dict(type='mmdet.HandObjectCocoDataset', ann_file=str(scenes_dir / 'train.json'))
    rest = dict(boxes, share=dict(percent=25, labelled=False))
    parts = [dict(type='RepeatDataset', dataset=boxes, times=2), rest]
    assert logged(dict(type='ConcatDataset', datasets=parts), 'mmdet') == [
        '8 images; boxes: 16 hand, 11 object',
        '6 images; no labels expected',
    ]


def test_a_set_of_ignored_regions_alone_stops_training(scenes_dir, tmp_path):
    coco = json.loads((scenes_dir / 'train.json').read_text())
    coco['annotations'] = [dict(each, iscrowd=1) for each in coco['annotations']]
    (tmp_path / 'a.json').write_text(json.dumps(coco))
    with pytest.raises(InputError, match=r'no label .* 0 hand, 0 object; 27 ignored regions'):
        logged(dict(type='mmdet.HandObjectCocoDataset', ann_file=str(tmp_path / 'a.json')), 'mmdet')


def test_masks_are_read_until_one_shows_a_hand(tmp_path):
    for index in range(120):
        for folder in ('train', 'trainannot'):
            write_image(tmp_path / folder / f'{index}.png', np.full((2, 2), index == 2, np.uint8))
    pipeline = [dict(type='LoadHandMask')]
    cfg = dict(
        type='mmseg.HandMaskDataset', data_root=str(tmp_path), split='train', pipeline=pipeline
    )
    assert '120 images; 1 of 10' in logged(cfg, 'mmseg')[0]
    with pytest.raises(InputError, match='0 of 120 masks'):
        logged(dict(cfg, hand_values=[2]), 'mmseg')
