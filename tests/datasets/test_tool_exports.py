"""Exports of CVAT, Label Studio, Roboflow and YOLO tools: read as they mean it, or refused."""

import json

import numpy as np
import pytest
from mmdet.registry import DATASETS
from support import build

from mmhandobj.datasets.coco_masks import decode_segmentation
from mmhandobj.datasets.detection.coco_exports import PRELABEL_DESCRIPTION
from mmhandobj.io.images import write_image
from mmhandobj.structures.schema import NO_CONTACT, UNKNOWN
from mmhandobj.utils.errors import InputError

IMAGE = np.zeros((50, 100, 3), np.uint8)
BRUSH = dict(iscrowd=1, segmentation=dict(size=[50, 100], counts=[510, *[30, 20] * 19, 30, 3510]))
SQUARE = [10, 10, 29, 10, 29, 39, 10, 39]


def first_image(kind, folder, **options):
    return build(
        dict(type=kind, data_root=str(folder), **options), 'mmdet', DATASETS
    ).get_data_info(0)


def write_coco(path, *annotations, file_name='a.png', names=('hand', 'object'), **content):
    defaults = dict(image_id=1, category_id=1, bbox=[10, 10, 20, 30])
    content.update(
        images=[dict(id=1, file_name=file_name, width=100, height=50)],
        categories=[dict(id=index, name=name) for index, name in enumerate(names, 1)],
        annotations=[{**defaults, 'id': i, **each} for i, each in enumerate(annotations, 1)],
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def read_coco(folder, ann_file='annotations.json', **options):
    paths = dict(ann_file=ann_file, data_prefix=dict(img='images'))
    return first_image('HandObjectCocoDataset', folder, **paths, **options)


def instances(folder, *annotations, **options):
    write_coco(folder / 'annotations.json', *annotations)
    return read_coco(folder, **options)['instances']


def test_a_crowd_mask_is_a_brush_stroke_in_cvat_and_otherwise_needs_an_option(tmp_path):
    (hand,) = instances(tmp_path, dict(BRUSH, attributes=dict(occluded=False)))
    assert (hand['ignore_flag'], decode_segmentation(hand['mask'], (50, 100)).sum()) == (0, 600)
    with pytest.raises(InputError, match=r'iscrowd.*brush.*true crowd.*crowd_masks'):
        instances(tmp_path, BRUSH)
    for meaning, flag in dict(label=0, ignore=1).items():
        assert instances(tmp_path, BRUSH, crowd_masks=meaning)[0]['ignore_flag'] == flag
    assert instances(tmp_path, dict(iscrowd=True))[0]['ignore_flag'] == 1


@pytest.mark.parametrize(
    ('keys', 'corners'),
    [
        (dict(attributes=dict(rotation=0.0)), [10, 10, 30, 40]),
        (dict(attributes=dict(rotation=90.0)), [5, 15, 35, 35]),
        (dict(attributes=dict(rotation=315)), [2.32, 7.32, 37.68, 42.68]),
        (dict(bbox=None, segmentation=[SQUARE]), [10, 10, 29, 39]),
        (dict(bbox=[], segmentation=SQUARE), [10, 10, 29, 39]),
        (dict(bbox=[0] * 4, segmentation=BRUSH['segmentation']), [10, 10, 30, 40]),
    ],
)
def test_rotated_and_missing_boxes(tmp_path, keys, corners):
    assert instances(tmp_path, keys)[0]['bbox'] == pytest.approx(corners, abs=0.01)


def test_unset_attributes_and_letter_case(tmp_path):
    unset = dict.fromkeys(('side', 'contact', 'wearer', 'object_tag'), '__undefined__')
    typed = dict(Side='Right', CONTACT='None', Wearer='False')
    first, second = instances(tmp_path, dict(attributes=unset), dict(attributes=typed, side=None))
    assert (first['side'], first['contact'], 'wearer' in first) == (UNKNOWN, UNKNOWN, False)
    assert (second['side'], second['contact'], second['wearer']) == (1, NO_CONTACT, 0)


@pytest.mark.parametrize(
    ('keys', 'message'),
    [
        (dict(bbox=[0.1, 0.2, 0.2, 0.6]), 'normalised'),
        (dict(segmentation=[[0.1, 0.2, 0.3, 0.2, 0.3, 0.8]]), 'normalised'),
        (dict(bbox=[60, 20, 90, 45]), 'two corners.*bbox_format'),
        (dict(bbox=[10, 10, 20, 30, 45]), r'not \[x, y, width, height\]'),
        (dict(segmentation=dict(size=[50, 100], counts=[5, 5])), 'do not add up'),
    ],
)
def test_other_coordinates_are_refused(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        instances(tmp_path, keys)


@pytest.mark.parametrize(('form', 'end'), [('xyxy', [90, 45]), ('xywh', [150, 65])])
def test_bbox_format_settles_it(tmp_path, form, end):
    (hand,) = instances(tmp_path, dict(bbox=[60, 20, 90, 45]), bbox_format=form)
    assert hand['bbox'] == [60, 20, *end]


def test_tags_link_a_hand_to_its_object(tmp_path):
    def tagged(tag, category_id=1, **keys):
        return dict(category_id=category_id, attributes=dict(object_tag=tag, **keys))

    hands = tagged('2'), tagged('1', contact='none'), tagged('deleted'), tagged('')
    found = instances(tmp_path, tagged('1', 2), tagged(2.0, 2), tagged('', 2), *hands)
    assert [each['link'] for each in found[3:]] == [1, UNKNOWN, UNKNOWN, UNKNOWN]
    with pytest.raises(InputError, match='same object_tag'):
        instances(tmp_path, tagged('1', 2), tagged('1', 2), tagged('1'))


def test_label_studios_rectangle_and_polygons_are_one_hand(tmp_path):
    def polygon(x1, y1, x2, y2):
        outline = [x1, y1, x2, y1, x2, y2, x1, y2]
        return dict(ignore=0, bbox=[x1, y1, x2 - x1, y2 - y1], segmentation=[outline])

    rectangles = dict(ignore=0, segmentation=[]), dict(ignore=0, bbox=[50, 0, 50, 50])
    parts, small_hand = (polygon(10, 10, 29, 30), polygon(10, 33, 29, 39)), polygon(60, 5, 70, 15)
    found = instances(tmp_path, *rectangles, *parts, small_hand)
    assert [(each['bbox'], len(each.get('mask', ()))) for each in found] == [
        ([10, 10, 30, 40], 2),
        ([50, 0, 100, 50], 0),
        ([60, 5, 70, 15], 1),
    ]


def test_a_class_that_the_file_does_not_list_is_unlabelled(tmp_path):
    write_coco(tmp_path / 'annotations.json', {}, names=['Hand'])
    assert read_coco(tmp_path)['unlabelled'] == [False, True]
    assert read_coco(tmp_path, unlabelled_classes=[])['unlabelled'] == [False, False]


@pytest.mark.parametrize(
    ('ann_file', 'file_name', 'image'),
    [
        ('annotations/instances_default.json', 'clip/a.png', 'images/default/clip/a.png'),
        ('result.json', 'images/clip/a.png', 'images/clip/a.png'),
        ('train/_annotations.coco.json', 'a.png', 'train/a.png'),
        ('result.json', 'C:\\work\\images\\a.png', 'images/a.png'),
        ('annotations.json', 'a.png', 'images/clip/a.png'),
    ],
)
def test_images_are_found_where_the_tool_put_them(tmp_path, ann_file, file_name, image):
    write_image(tmp_path / image, IMAGE)
    write_coco(tmp_path / ann_file, {}, file_name=file_name)
    assert read_coco(tmp_path, ann_file)['img_path'] == str(tmp_path / image)


@pytest.mark.parametrize(
    'export',
    [
        'annotations/instances_default.json',
        'task_1/annotations/instances_Train.json',
        'result.json',
        'train/_annotations.coco.json',
    ],
)
def test_prelabels_are_refused_beside_an_export(tmp_path, export):
    write_coco(tmp_path / export, {}, {})
    with pytest.raises(InputError, match=f'no such file.*{export}'):
        read_coco(tmp_path)
    write_coco(tmp_path / 'annotations.json', {}, info=dict(description=PRELABEL_DESCRIPTION))
    with pytest.raises(InputError, match=f'own pre-labels.*{export}'):
        read_coco(tmp_path)
    (tmp_path / 'annotations.json').write_bytes((tmp_path / export).read_bytes())
    assert len(read_coco(tmp_path)['instances']) == 2


@pytest.mark.parametrize(
    ('text', 'message'),
    [('[' * 500_000 + ']' * 500_000, 'nested too deeply'), ('[{"data": {}}]', 'not a COCO file')],
    ids=['deep', 'tasks'],
)
def test_other_json_gets_one_line(tmp_path, text, message):
    (tmp_path / 'annotations.json').write_text(text)
    with pytest.raises(InputError, match=message):
        read_coco(tmp_path)


def yolo(folder, files, images='a', **options):
    for name in images:
        write_image(folder / f'images/{name}.png', IMAGE)
    (folder / 'labels').mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    prefix = dict(img='images', labels='labels')
    return first_image('YoloDataset', folder, data_prefix=prefix, **options)['instances']


def row(*columns):
    return {'labels/a.txt': ' '.join(map(str, [0, *np.concatenate(columns).round(4)]))}


BOX = [0.2, 0.5, 0.2, 0.6]
KEYPOINTS = np.random.default_rng(0).uniform((0.11, 0.22), (0.29, 0.78), (21, 2))
ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
ELLIPSE = np.column_stack([0.2 + 0.1 * np.cos(ANGLES), 0.5 + 0.3 * np.sin(ANGLES)]).ravel()


@pytest.mark.parametrize(
    ('files', 'outlined'),
    [
        (row(BOX, KEYPOINTS.ravel()), False),
        (row(BOX, KEYPOINTS[:-3].ravel(), [0] * 6), False),
        (row(BOX, KEYPOINTS.ravel(), [0.9]), False),
        (row(BOX, np.column_stack([KEYPOINTS, [2] * 21]).ravel()), False),
        (row(BOX, np.column_stack([KEYPOINTS[:20], [0.93] * 20]).ravel()), False),
        (row(BOX, [0.2, 0.5]) | {'data.yaml': 'names: [hand]\nkpt_shape: [1, 2]'}, False),
        (row([0.2, 0.2, 0.3, 0.5, 0.2, 0.8, 0.1, 0.5]), False),
        (row(ELLIPSE), True),
        (row(ELLIPSE, [0.9]), True),
        ({'labels/a.txt': '0 .2 .5 .2 .6\n' * 2}, False),
    ],
)
def test_every_yolo_task_gives_the_box(tmp_path, files, outlined):
    (hand,) = yolo(tmp_path, files)
    assert (hand['bbox'], 'mask' in hand) == (pytest.approx([10, 10, 30, 40]), outlined)


@pytest.mark.parametrize(
    'extra', [[7], [0.9, 7], [0.2, 0.5, 0.21, 0.52, 0.22, 0.5], [0] * 41 + [1.5]]
)
def test_unclear_yolo_columns_need_an_option(tmp_path, extra):
    with pytest.raises(InputError, match=r'a\.txt, line 1: .*row_format="box"'):
        yolo(tmp_path, row(BOX, extra))
    (hand,) = yolo(tmp_path, row(BOX, extra), row_format='box')
    assert hand['bbox'] == pytest.approx([10, 10, 30, 40])


@pytest.mark.parametrize(
    'class_file',
    [
        {'labels/classes.txt': 'object\nhand\n'},
        {'classes.txt': 'Object\r\nHand'},
        {'obj.names': 'object\nhand'},
        {'data.yaml': "nc: 2\nnames: ['object', 'hand']", 'other.yaml': '- 1'},
        {'data.yaml': 'names:\n  1: hand\n  0: object'},
    ],
)
def test_yolo_classes_come_from_the_export(tmp_path, class_file):
    files = row(BOX) | class_file
    assert yolo(tmp_path, files)[0]['bbox_label'] == 1
    assert yolo(tmp_path, files, names=['hand', 'object'])[0]['bbox_label'] == 0


def test_yolo_class_files_that_do_not_fit_are_named(tmp_path):
    with pytest.raises(InputError, match=r"class 0 of \['cup'\] is not one of hand, object"):
        yolo(tmp_path, row(BOX) | {'classes.txt': 'cup'})
    with pytest.raises(InputError, match=r'classes\.txt and .*obj\.names list different classes'):
        yolo(tmp_path, {'obj.names': 'hand'})
    with pytest.raises(InputError, match=r'classes\.txt: it is empty'):
        yolo(tmp_path, {'classes.txt': ''})


def test_yolo_labels_that_match_no_image_are_named(tmp_path):
    files = {f'labels/{name}': '0 .2 .5 .2 .6' for name in ('a.txt', 'b.png.txt', 'c_.TXT')}
    with pytest.raises(InputError, match=r'\(b\.png\.txt, c_\.TXT\), and 2 images'):
        yolo(tmp_path, files, images='abc')
    assert len(yolo(tmp_path, files, allow_unmatched=True)) == 1
