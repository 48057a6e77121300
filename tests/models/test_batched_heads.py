"""The batched heads against mmdet's own, on the same weights."""

import copy

import pytest
import torch
from mmdet.models.task_modules import RandomSampler
from support import build, detection_batch, tiny_detector

from mmhandobj.models.roi_heads.batched_roi_head import with_background
from mmhandobj.models.task_modules.batched import sample_indices

SIZES = [(96, 128), (64, 90), (70, 128)]


@pytest.fixture(params=[True, False], ids=['class-agnostic', 'per-class'])
def ours_and_mmdets(request, device):
    cfg = tiny_detector()
    cfg.roi_head.attribute_head = None
    cfg.roi_head.bbox_head.reg_class_agnostic = request.param
    cfg.test_cfg.rpn.min_bbox_size = 8  # slivers at the border pool the same features, and tie
    # Take every candidate, so that no draw is random.
    for stage in ('rpn', 'rcnn'):
        cfg.train_cfg[stage].sampler.update(num=10000, pos_fraction=0.5)
    stock = copy.deepcopy(cfg)
    stock.rpn_head.type, stock.roi_head.type = 'RPNHead', 'StandardRoIHead'
    del stock.roi_head.attribute_head
    ours, theirs = (build(model, 'mmdet').to(device) for model in (cfg, stock))
    theirs.load_state_dict(ours.state_dict())
    return ours, theirs


def test_losses_equal_mmdets(ours_and_mmdets):
    batch = ours_and_mmdets[0].data_preprocessor(detection_batch(SIZES), True)
    ours, theirs = (
        model.parse_losses(model(**copy.deepcopy(batch), mode='loss'))[1]
        for model in ours_and_mmdets
    )
    assert ours['loss_bbox'] > 0
    # mmdet counts an image without positives as if it had one, in the RPN's denominator.
    torch.testing.assert_close(ours, theirs, rtol=2e-3, atol=1e-5)


def test_detections_equal_mmdets(ours_and_mmdets):
    batch = ours_and_mmdets[0].data_preprocessor(detection_batch(SIZES))
    batch['inputs'].normal_()  # flat padding gives tied scores, which either may break its own way
    with torch.no_grad():
        ours, theirs = (m.eval()(**copy.deepcopy(batch), mode='predict') for m in ours_and_mmdets)
    for our, their in zip(ours, theirs, strict=True):
        assert len(their.pred_instances) > 5
        for key, expected in their.pred_instances.items():
            torch.testing.assert_close(our.pred_instances[key], expected, rtol=0, atol=0.02)


@pytest.mark.parametrize(
    ('positives', 'negatives', 'expected'),
    [(9, 20, (2, 6)), (1, 20, (1, 7)), (9, 3, (2, 3)), (0, 0, (0, 0))],
)
def test_sampling_keeps_the_share_of_positives(positives, negatives, expected):
    kinds = torch.tensor([[1] * positives + [0] * negatives + [-1] * 5])
    indices, valid = sample_indices(RandomSampler(num=8, pos_fraction=0.25), kinds == 1, kinds == 0)
    assert sorted(kinds[0, indices[valid]].tolist()) == [0] * expected[1] + [1] * expected[0]
    assert len(indices.unique()) == indices.numel()


def test_an_unlabelled_class_is_neither_taught_nor_punished():
    logits = torch.randn(2, 3, requires_grad=True)  # hand, object, background
    merged = with_background(logits, torch.tensor([[False, True], [False, False]]))
    (hand, thing, background), untouched = logits.softmax(1)
    torch.testing.assert_close(
        merged.softmax(1)[0], torch.stack([hand, 0 * thing, thing + background])
    )
    torch.testing.assert_close(merged.softmax(1)[1], untouched)
    torch.nn.functional.cross_entropy(merged, torch.tensor([2, 2])).backward()
    assert logits.grad[0, 1] < 0 < logits.grad[1, 1]


def losses_with_flags(unlabelled):
    torch.manual_seed(0)
    model, batch = build(tiny_detector(), 'mmdet'), detection_batch(SIZES)
    for sample in batch['data_samples']:
        sample.set_metainfo(dict(unlabelled=unlabelled))
    return model(**model.data_preprocessor(batch, True), mode='loss')


def test_a_partly_labelled_image_gives_rpn_negatives_and_takes_a_box_of_the_flagged_class():
    whole, partly = losses_with_flags([False, False]), losses_with_flags([False, True])
    assert partly['loss_rpn_cls'] == whole['loss_rpn_cls']
    assert partly['loss_cls'] < whole['loss_cls']
