import importlib
import math
import os
import sys

import mmcv.ops
import pytest
import torch

from mmhandobj.upstream import mmcv_ext

COMPILED = not isinstance(sys.modules['mmcv._ext'], mmcv_ext.StandIn)
needs_compiled = pytest.mark.skipif(not COMPILED, reason='needs a compiled mmcv')
needs_stand_in = pytest.mark.skipif(COMPILED, reason='mmcv is compiled here')


def use_our_kernels(monkeypatch, op):
    monkeypatch.setattr(importlib.import_module(f'mmcv.ops.{op}'), 'ext_module', mmcv_ext)


def random_boxes(count):
    corners = torch.rand(count, 2) * 70 - 5
    return torch.cat([corners, corners + torch.rand(count, 2) * 30], dim=1)


@pytest.mark.skipif('REQUIRE_COMPILED_MMCV' not in os.environ, reason='for `make test-floors`')
def test_compiled_mmcv_is_left_alone():
    assert sys.modules['mmcv._ext'].__file__.endswith('.so')
    box = torch.tensor([[0.0, 0, 2, 2, 0]])
    assert mmcv.ops.box_iou_rotated(box, box).item() == pytest.approx(1)


@needs_compiled
@pytest.mark.parametrize('offset', [0, 1])
@pytest.mark.parametrize('count', [0, 1, 500])
def test_nms_equals_mmcv(monkeypatch, offset, count):
    arguments = random_boxes(count), torch.rand(count), 0.4, offset
    expected = mmcv.ops.nms(*arguments)
    use_our_kernels(monkeypatch, 'nms')
    torch.testing.assert_close(mmcv.ops.nms(*arguments), expected)


@needs_compiled
@pytest.mark.parametrize('aligned', [True, False])
@pytest.mark.parametrize('sampling_ratio', [0, 2])
def test_roi_align_equals_mmcv_forward_and_backward(monkeypatch, aligned, sampling_ratio):
    features = torch.randn(2, 3, 16, 20, requires_grad=True)
    rois = torch.cat([torch.randint(2, (40, 1)), random_boxes(40)], dim=1)
    upstream_grad = torch.randn(40, 3, 7, 5)

    def run():
        pooled = mmcv.ops.roi_align(features, rois, (7, 5), 0.25, sampling_ratio, 'avg', aligned)
        return pooled, torch.autograd.grad(pooled, features, upstream_grad)

    expected = run()
    use_our_kernels(monkeypatch, 'roi_align')
    torch.testing.assert_close(run(), expected, atol=1e-5, rtol=1e-5)


def test_focal_loss_equals_mmdets_python_version(monkeypatch, device):
    # mmcv has no CPU kernel to compare with.
    from mmdet.models.losses.focal_loss import py_sigmoid_focal_loss

    use_our_kernels(monkeypatch, 'focal_loss')
    logits = torch.randn(50, 3, device=device, requires_grad=True)
    labels = torch.randint(4, (50,), device=device)
    ours = mmcv.ops.sigmoid_focal_loss(logits, labels, 1.5, 0.3, None, 'sum')
    targets = torch.nn.functional.one_hot(labels, 4)[:, :3]
    theirs = py_sigmoid_focal_loss(logits, targets, gamma=1.5, alpha=0.3, reduction='sum')
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(loss, logits) for loss in (ours, theirs)))


def test_focal_loss_value_with_class_weights(monkeypatch):
    use_our_kernels(monkeypatch, 'focal_loss')
    weight = torch.tensor([1.0, 3.0])
    loss = mmcv.ops.sigmoid_focal_loss(torch.zeros(1, 2), torch.tensor([1]), 2, 0.25, weight, 'sum')
    assert loss.item() == pytest.approx(3 * (0.75 + 0.25) * 0.5**2 * math.log(2))


@needs_stand_in
def test_nms_counts_the_offset(device):
    boxes = torch.tensor([[0.0, 0, 2, 2], [1, 0, 3, 2]], device=device)  # IoU 1/3, or 1/2 with it
    scores = torch.tensor([0.5, 0.9], device=device)
    assert mmcv.ops.nms(boxes, scores, 0.4, offset=0)[1].tolist() == [1, 0]
    assert mmcv.ops.nms(boxes, scores, 0.4, offset=1)[1].tolist() == [1]


@needs_stand_in
def test_roi_align_runs_backward_in_bf16(device):
    features = torch.arange(16.0, device=device).view(1, 1, 4, 4).bfloat16().requires_grad_()
    pooled = mmcv.ops.RoIAlign(1)(features, torch.tensor([[0.0, 0, 0, 2, 2]], device=device))
    pooled.backward()
    assert pooled.item() == (0 + 1 + 4 + 5) / 4
    assert features.grad[0, 0, :2, :2].tolist() == [[0.25, 0.25], [0.25, 0.25]]


@needs_stand_in
def test_other_ops_name_themselves_and_the_remedy():
    with pytest.raises(NotImplementedError, match=r'box_iou_rotated.*conda-forge'):
        mmcv.ops.box_iou_rotated(torch.ones(1, 5), torch.ones(1, 5))
    with pytest.raises(NotImplementedError, match="pool_mode='max'"):
        mmcv.ops.RoIAlign(1, pool_mode='max')(torch.ones(1, 1, 4, 4), torch.zeros(1, 5))
