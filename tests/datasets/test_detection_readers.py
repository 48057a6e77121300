import json

import numpy as np
import pytest
from mmdet.registry import DATASETS
from support import build

from mmhandobj.cli import main
from mmhandobj.datasets.coco_masks import decode_segmentation
from mmhandobj.datasets.detection.doh_voc import read_voc_xml
from mmhandobj.datasets.detection.visor import visor_boxes
from mmhandobj.io.images import write_image
from mmhandobj.utils.errors import InputError

IMAGE = np.zeros((50, 100, 3), np.uint8)
HAND = dict(bbox=[10, 10, 30, 40], bbox_label=0, ignore_flag=0, side=1, contact=3, link=1)
OBJECT = dict(bbox=[40, 5, 90, 45], bbox_label=1, ignore_flag=0, side=-1, contact=-1, link=-1)
PLAIN_HAND = dict(HAND, side=-1, contact=-1, link=-1)


def read(kind, root, **options):
    return build(dict(type=kind, data_root=str(root), **options), 'mmdet', DATASETS)


def instances(dataset, index=0):
    return dataset.get_data_info(index)['instances']


def coco(
    folder, kind='HandObjectCocoDataset', hand=(), image=(), names=('hand', 'object'), **options
):
    held = dict(side='right', contact='portable', object_id=0)
    content = dict(
        images=[{'id': 0, 'file_name': 'a.png', 'width': 100, 'height': 50, **dict(image)}],
        categories=[dict(id=index, name=name) for index, name in enumerate(names)],
        annotations=[
            {
                'id': 7,
                'image_id': 0,
                'category_id': 0,
                'bbox': [10, 10, 20, 30],
                **held,
                **dict(hand),
            },
            dict(id=0, image_id=0, category_id=1, bbox=[40, 5, 50, 40]),
        ],
    )
    (folder / 'a.json').write_text(json.dumps(content), encoding='utf-8-sig')
    write_image(folder / 'a.png', IMAGE)
    return read(kind, folder, ann_file='a.json', data_prefix=dict(img=''), **options)


@pytest.mark.parametrize(
    'variant',
    [
        {},
        dict(names=('Hand', ' OBJECT'), hand=dict(side='Right', contact='Portable ')),
        dict(hand=dict(object_id='0', image_id='0', iscrowd='0', bbox=['10', '10', '20', '30.0'])),
    ],
)
def test_coco(tmp_path, variant):
    assert instances(coco(tmp_path, **variant)) == [HAND, OBJECT]


def test_a_box_that_leaves_the_image_is_clipped_to_it(tmp_path):
    pipeline = [dict(type='LoadImageFromFile'), dict(type='LoadHandAnnotations')]
    loaded = coco(tmp_path, hand=dict(bbox=[-8, 10, 30, 90]), pipeline=pipeline)[0]
    assert loaded['gt_bboxes'].tensor[:, :4].tolist() == [[0, 10, 22, 50], OBJECT['bbox']]


def test_an_image_without_boxes_is_kept(tmp_path):
    coco(tmp_path)
    content = json.loads((tmp_path / 'a.json').read_bytes())
    content['images'].append(dict(content['images'][0], id=1))
    (tmp_path / 'a.json').write_text(json.dumps(content, indent=1), newline='\r\n')
    dataset = read('HandObjectCocoDataset', tmp_path, ann_file='a.json')
    assert [instances(dataset, index) for index in range(len(dataset))] == [[HAND, OBJECT], []]


def test_coco_attributes_are_optional(tmp_path):
    unknown = dict(side=None, contact='', object_id='None')
    assert instances(coco(tmp_path, hand=unknown)) == [PLAIN_HAND, OBJECT]


@pytest.mark.parametrize(
    ('variant', 'message'),
    [
        (dict(hand=dict(object_id=99)), r'a\.png: object_id 99 is no other annotation'),
        (dict(hand=dict(side='links')), "side is 'links', not one of left, right"),
        (dict(hand=dict(contact='none')), 'contact "none" has object_id'),
        (dict(hand=dict(image_id=5)), 'annotation 7: image 5'),
        (dict(hand=dict(id=0)), 'two annotations have the id 0'),
        (dict(hand=dict(bbox=[1, 2, 3])), 'annotation 7'),
        (dict(hand=dict(bbox=[10, 10, -5, 5])), 'no valid size'),
        (dict(names=('hand', 'cup')), "'cup', not one of hand, object"),
        (dict(names=('hand', None)), "'None', not one of hand, object"),
        (dict(image=dict(width=50, height=100)), 'is 100x50, but was annotated at 50x100'),
    ],
)
def test_coco_faults_are_named(tmp_path, variant, message):
    pipeline = [dict(type='LoadImageFromFile'), dict(type='LoadHandAnnotations')]
    with pytest.raises(InputError, match=message):
        coco(tmp_path, pipeline=pipeline, **variant)[0]


def test_meccano_makes_every_class_an_object(tmp_path):
    dataset = coco(tmp_path, 'MeccanoDataset', names=('wrench', 'bolt'))
    assert [instance['bbox_label'] for instance in instances(dataset)] == [1, 1]
    assert dataset.get_data_info(0)['unlabelled'] == [True, False]


def tags(prefix, values):
    names = ('xmin', 'ymin', 'xmax', 'ymax')
    return ''.join(f'<{prefix}{n}>{v}</{prefix}{n}>' for n, v in zip(names, values, strict=True))


@pytest.mark.parametrize(('encoding', 'name'), [('utf-8', 'hand'), ('utf-8-sig', '\r\n Hand\r\n')])
def test_100doh(tmp_path, encoding, name):
    (tmp_path / 'Annotations').mkdir()
    (tmp_path / 'Annotations/a.xml').write_text(
        f'<annotation><object><name>{name}</name><contactstate>3</contactstate><handside>1</handside>'
        f'<bndbox>{tags("", [11, 11, 31, 41])}</bndbox>{tags("obj", [41, 6, 91, 46])}</object>'
        '<object><name>targetobject</name><handside>None</handside><difficult/>'
        f'<bndbox>{tags("", [41, 6, 91, 46])}</bndbox>{tags("obj", [""] * 4)}</object>'
        '</annotation>',
        encoding,
    )
    (tmp_path / 'list.txt').write_text('a\r\n')
    for options in ({}, dict(ann_file='list.txt')):
        assert instances(read('DohVocDataset', tmp_path, **options)) == [HAND, OBJECT]


def test_real_100doh(real_data):
    boxes, size = read_voc_xml(real_data('formats/100doh/boardgame_v_0ad67QM26FU_frame000054.xml'))
    assert size == (1280, 720)
    assert [(box.name, box.side, box.contact, box.object_id) for box in boxes] == [
        ('hand', 'left', 'portable', 2),
        ('hand', 'right', 'portable', 2),
        ('object', None, None, None),
    ]


def entity(name, *places, **keys):
    segments = [[[x, 0], [x + 5, 0], [x + 5, 9]] for x in places]
    return dict(id=name, name=name, segments=segments, **keys)


@pytest.mark.parametrize(
    ('arms', 'gloves', 'hands'),
    [
        (dict(left=0, right=55), (50, 5), [(0, 10, 'left', False), (50, 60, 'right', False)]),
        (dict(right=55), (50, 5), [(5, 10, 'left', False), (50, 60, 'right', False)]),
        ({}, (5, 50), [(5, 10, None, False), (50, 55, None, False)]),
        (dict(left=0, right=10), (5,), [(0, 15, None, True)]),
    ],
)
def test_visor_shares_out_gloves_that_are_on_both_hands(arms, gloves, hands):
    pair = dict(on_which_hand=['left hand', 'right hand'], in_contact_object='pan')
    bare = [entity(f'{side} hand', x, in_contact_object='glove') for side, x in arms.items()]
    *found, pan = visor_boxes([entity('glove', *gloves, **pair), *bare, entity('pan', 20)])
    assert [(*box.corners[::2], box.side, box.ignore) for box in found] == hands
    assert {(box.object_id, box.wearer) for box in found} == {(pan.id, True)}


def test_a_visor_segment_inside_another_is_a_hole():
    squares = [[[a, a], [b, a], [b, b], [a, b]] for a, b in ((10, 30), (0, 40), (18, 22))]
    (hand,) = visor_boxes([dict(id=1, name='left hand', segments=squares)])
    row = decode_segmentation(hand.segmentation, (50, 50))[20]
    assert row[[5, 14, 20, 26, 35, 45]].tolist() == [1, 0, 1, 0, 1, 0]


def test_a_visor_hand_that_touches_the_other_holds_no_object():
    hands = entity('left hand', 0, in_contact_object='Right\xa0hand'), entity('Right\xa0hand', 5)
    assert [box.contact for box in visor_boxes(list(hands))] == ['self', None]


def test_visor_merges_a_worn_glove_and_keeps_only_touched_entities():
    boxes = visor_boxes(
        [
            entity('left hand', 0, in_contact_object='glove'),
            entity('glove', 5, on_which_hand=['left hand'], in_contact_object='pan'),
            entity('right hand', 50, in_contact_object='inconclusive'),
            entity('pan', 10),
            entity('hob', 20),
        ]
    )
    assert [(box.corners, box.side, box.contact, box.object_id) for box in boxes] == [
        ([0, 0, 10, 9], 'left', 'object', 'pan'),
        ([50, 0, 55, 9], 'right', None, None),
        ([10, 0, 15, 9], None, None, None),
    ]
    assert boxes[0].segmentation == [[0, 0, 5, 0, 5, 9], [5, 0, 10, 0, 10, 9]]


def test_real_visor(real_data):
    options = dict(ann_file='annotations/val', data_prefix=dict(img='rgb_frames/val'))
    dataset = read('VisorDataset', real_data('visor'), **options)
    hands = [i for n in range(len(dataset)) for i in instances(dataset, n) if i['bbox_label'] == 0]
    assert (len(dataset), len(hands), sum(hand['link'] >= 0 for hand in hands)) == (63, 95, 80)

    frames = json.loads(real_data('formats/visor/P03_13.json').read_text())['video_annotations']
    boxes = [box for frame in frames for box in visor_boxes(frame['annotations'])]
    assert sum(box.name == 'hand' for box in boxes) == 38


def yolo(folder, text, **options):
    for name in ('a', 'empty'):
        write_image(folder / f'images/{name}.png', IMAGE)
    (folder / 'labels').mkdir()
    (folder / 'labels/a.txt').write_text(text, encoding='utf-8')
    return read('YoloDataset', folder, data_prefix=dict(img='images', labels='labels'), **options)


@pytest.mark.parametrize(
    'text', ['1 0.2 0.5 0.2 0.6', '\ufeff1.0\t0.2 0.5 0.2 0.6 0.9\r\n\r\n', '1 .1 .2 .3 .2 .2 .8']
)
def test_yolo(tmp_path, text):
    dataset = yolo(tmp_path, text, names=['object', 'hand'])
    assert instances(dataset) == [dict(PLAIN_HAND, bbox=pytest.approx(HAND['bbox']))]
    assert instances(dataset, 1) == []


@pytest.mark.parametrize(
    ('text', 'message'),
    [('2 .2 .5 .2 .6', 'class 2'), ('0 20 25 20 30', 'shares'), ('0 .2 .5', 'expected')],
)
def test_yolo_faults_name_the_line(tmp_path, text, message):
    with pytest.raises(InputError, match=rf'a\.txt, line 1: .*{message}'):
        yolo(tmp_path, text)


def test_boxes_from_masks_join_cut_hands_and_drop_specks(tmp_path):
    mask = np.zeros((50, 100), np.uint8)
    mask[10:40, 10:30], mask[20], mask[5, 90] = 255, 0, 255
    write_image(tmp_path / 'images/a.jpg', IMAGE)
    write_image(tmp_path / 'masks/a.png', mask)
    dataset = read('MaskBoxDataset', tmp_path, data_prefix=dict(img='images', masks='masks'))
    (hand,) = instances(dataset)
    assert decode_segmentation(hand.pop('mask'), (50, 100)).sum() == 29 * 20
    assert hand == PLAIN_HAND


def test_the_split_is_seeded_nested_and_the_same_in_a_config(scenes_dir, tmp_path):
    def names(ann_file, **options):
        dataset = read('HandObjectCocoDataset', scenes_dir, ann_file=str(ann_file), **options)
        infos = map(dataset.get_data_info, range(len(dataset)))
        return {info['img_path']: len(info['instances']) for info in infos}

    for seed in '01':
        arguments = '--percent', '1', '50', '--seed', seed, '--out', str(tmp_path)
        main(['split', str(scenes_dir / 'train.json'), *arguments])
    one, half, rest, other = (
        names(tmp_path / f'train.{name}.json')
        for name in (
            '1pct-seed0.labelled',
            '50pct-seed0.labelled',
            '50pct-seed0.unlabelled',
            '50pct-seed1.labelled',
        )
    )
    assert (len(one), len(half), len({*half, *rest})) == (1, 4, 8)
    assert one.items() < half.items() < names('train.json').items()
    assert half != other
    assert not any(rest.values())
    assert half == names('train.json', share=dict(percent=50))
    assert rest == names('train.json', share=dict(percent=50, labelled=False))
