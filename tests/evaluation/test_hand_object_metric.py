import numpy as np
import pytest
import torch
from mmdet.evaluation import eval_map
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from mmhandobj.evaluation import HandObjectMetric


def instances(columns, labels, **fields):
    """Each box is the 10-pixel square in its column."""
    boxes = torch.tensor([[20.0 * x, 0, 20 * x + 10, 10] for x in columns]).view(-1, 4)
    fields = {key: torch.tensor(values) for key, values in fields.items()}
    return dict(bboxes=boxes, labels=torch.tensor(labels, dtype=torch.long), **fields)


NOTHING = instances([], [])


def score(images, **options):
    metric = HandObjectMetric(**options)
    metric.dataset_meta = dict(classes=('hand', 'object'))
    keys = 'pred_instances', 'gt_instances', 'ignored_instances'
    metric.process({}, [dict(zip(keys, image, strict=True)) for image in images])
    return {key.removeprefix('det/'): v for key, v in metric.evaluate(len(images)).items()}


def test_ap_and_precision_with_an_unlabelled_class_left_out():
    # A hit, a duplicate, an ignored box, a hit, a faint miss, and an object that has no labels.
    found = instances([0, 0, 7, 1, 5, 3], [0] * 5 + [1], scores=[0.9, 0.8, 0.7, 0.6, 0.05, 0.9])
    scores = score([(found, instances([0, 1, 2], [0, 0, 0]), instances([7], [0]))])
    hand = dict(AP=(1 + 2 / 3) / 3, AP11=(4 + 3 * 2 / 3) / 11, precision=2 / 3)
    means = dict(mAP=hand['AP'], mAP11=hand['AP11'], precision=2 / 3)
    assert scores == pytest.approx({**means, **{f'hand_{key}': v for key, v in hand.items()}})


def test_a_wrong_attribute_is_a_miss_and_an_unknown_one_is_skipped():
    layout = [0, 1, 2, 3, 8, 9], [0, 0, 0, 0, 1, 1]
    truth = instances(
        *layout,
        sides=[0, 1, 0, -1, -1, -1],
        contacts=[5, 0, 3, -1, -1, -1],
        links=[4, -1, 5, -1, -1, -1],
    )
    found = instances(
        *layout,
        scores=[0.9, 0.8, 0.7, 0.95, 0.9, 0.9],
        sides=[0, 0, 0, 1, -1, -1],  # the second is wrong
        contacts=[4, 0, 4, 1, -1, -1],  # the third is wrong; stationary is an `object`
        links=[5, -1, 5, 4, -1, -1],  # the first is wrong
    )
    scores = score([(found, truth, NOTHING)])
    assert scores['hand_AP'] == 1
    assert scores['H+Side_AP'] == pytest.approx((1 + 2 / 3) / 3)
    assert scores['H+State_AP'] == pytest.approx(2 / 3)
    assert scores['H+O_AP'] == pytest.approx(2 * (2 / 3) / 3)
    assert scores['All_AP'] == 0


def test_images_without_boxes_or_detections():
    hand = instances([0], [0], sides=[0], contacts=[0], links=[-1], scores=[0.9])
    empty = {key: values[:0] for key, values in hand.items()}
    assert score([(empty, hand, NOTHING), (hand, empty, NOTHING)])['All_AP'] == 0


@pytest.fixture
def noisy_images():
    images = []
    for _ in range(60):
        labels = torch.randint(2, (4,)).tolist()
        truth, found = instances(range(4), labels), instances([*range(4)] * 2, labels * 2)
        found.update(bboxes=found['bboxes'] + 1.5 * torch.randn(8, 4), scores=torch.rand(8))
        images.append((found, truth, NOTHING))
    return images


@pytest.mark.parametrize('inclusive', [False, True])
def test_agrees_with_mmdets_eval_map(noisy_images, inclusive):
    detections = [
        [
            torch.cat([f['bboxes'], f['scores'][:, None]], 1)[f['labels'] == c].numpy()
            for c in (0, 1)
        ]
        for f, _, _ in noisy_images
    ]
    truths = [{key: value.numpy() for key, value in truth.items()} for _, truth, _ in noisy_images]
    ours = score(noisy_images, inclusive=inclusive)
    for key, mode in dict(mAP='area', mAP11='11points').items():
        options = dict(eval_mode=mode, use_legacy_coordinate=inclusive, nproc=1, logger='silent')
        assert ours[key] == pytest.approx(eval_map(detections, truths, **options)[0], abs=1e-5)


def test_agrees_with_pycocotools(noisy_images):
    def annotations(part):
        for image_id, image in enumerate(noisy_images):
            for index, (x1, y1, x2, y2) in enumerate(image[part]['bboxes'].tolist()):
                yield dict(
                    id=10 * image_id + index + 1,
                    image_id=image_id,
                    category_id=int(image[part]['labels'][index]),
                    bbox=[x1, y1, x2 - x1, y2 - y1],
                    score=float(image[0]['scores'][index]),
                    area=100,
                    iscrowd=0,
                )

    truth = COCO()
    truth.dataset = dict(
        info={},
        images=[dict(id=index) for index in range(len(noisy_images))],
        categories=[dict(id=0), dict(id=1)],
        annotations=list(annotations(1)),
    )
    truth.createIndex()
    evaluation = COCOeval(truth, truth.loadRes(list(annotations(0))), 'bbox')
    # Its 101 recall points only approximate the area.
    evaluation.params.iouThrs, evaluation.params.recThrs = np.array([0.5]), np.linspace(0, 1, 5001)
    evaluation.evaluate()
    evaluation.accumulate()
    expected = evaluation.eval['precision'][0, :, :, 0, -1].mean()
    assert score(noisy_images)['mAP'] == pytest.approx(expected, abs=1e-3)
