"""mmdet and mmseg do not import without `mmcv._ext`, which no longer compiles.

Where that module is absent, this supplies one whose kernels come from torchvision. The signatures
are mmcv's, so results go into tensors that the caller allocated. All kernels compute in fp32 or
better: box coordinates need it, and torchvision's CPU `roi_align` has no bf16 backward.
"""

import importlib.machinery
import importlib.util
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

import torch
import torchvision
from torch import Tensor

MODULE = 'mmcv._ext'
_AVERAGE_POOLING = 1


def _unavailable(name: str) -> NoReturn:
    raise NotImplementedError(
        f'The mmcv op `{name}` needs a compiled mmcv; mmhandobj supplies only nms, roi_align and '
        'sigmoid_focal_loss. Get one with `conda install -c conda-forge mmcv=2.1.0`, and see '
        'docs/install.md.'
    )


def _widened(tensor: Tensor) -> Tensor:
    return tensor.to(torch.promote_types(tensor.dtype, torch.float32))


def nms(boxes: Tensor, scores: Tensor, iou_threshold: float, offset: int) -> Tensor:
    boxes = _widened(boxes)
    if offset:
        boxes = torch.cat([boxes[:, :2], boxes[:, 2:] + offset], dim=1)
    return torchvision.ops.nms(boxes, scores.to(boxes), iou_threshold)


def roi_align_forward(
    features: Tensor,
    rois: Tensor,
    output: Tensor,
    argmax_y: Tensor,
    argmax_x: Tensor,
    *,
    aligned_height: int,
    aligned_width: int,
    spatial_scale: float,
    sampling_ratio: int,
    pool_mode: int,
    aligned: bool,
) -> None:
    if pool_mode != _AVERAGE_POOLING:
        _unavailable("roi_align with pool_mode='max'")
    features = _widened(features)
    size = aligned_height, aligned_width
    output.copy_(
        torch.ops.torchvision.roi_align(
            features, rois.to(features), spatial_scale, *size, sampling_ratio, aligned
        )
    )


def roi_align_backward(
    grad_output: Tensor,
    rois: Tensor,
    argmax_y: Tensor,
    argmax_x: Tensor,
    grad_input: Tensor,
    **options: Any,
) -> None:
    grad = _widened(grad_output)
    grad_input.copy_(
        torch.ops.torchvision._roi_align_backward(
            grad,
            rois.to(grad),
            options['spatial_scale'],
            options['aligned_height'],
            options['aligned_width'],
            *grad_input.shape,
            options['sampling_ratio'],
            options['aligned'],
        )
    )


def _focal_loss(
    logits: Tensor, labels: Tensor, weight: Tensor, gamma: float, alpha: float
) -> Tensor:
    # A label equal to the class count is background, and matches no column.
    targets = labels[:, None] == torch.arange(logits.shape[1], device=logits.device)
    loss = torchvision.ops.sigmoid_focal_loss(logits, targets.to(logits), alpha, gamma)
    return loss * weight[labels, None] if weight.numel() else loss


def sigmoid_focal_loss_forward(
    logits: Tensor, labels: Tensor, weight: Tensor, output: Tensor, *, gamma: float, alpha: float
) -> None:
    output.copy_(_focal_loss(_widened(logits), labels, weight, gamma, alpha))


def sigmoid_focal_loss_backward(
    logits: Tensor, labels: Tensor, weight: Tensor, grad: Tensor, *, gamma: float, alpha: float
) -> None:
    with torch.enable_grad():
        logits = _widened(logits).detach().requires_grad_()
        loss = _focal_loss(logits, labels, weight, gamma, alpha).sum()
    grad.copy_(torch.autograd.grad(loss, logits)[0])


KERNELS = (
    nms,
    roi_align_forward,
    roi_align_backward,
    sigmoid_focal_loss_forward,
    sigmoid_focal_loss_backward,
)


class StandIn(ModuleType):
    def __getattr__(self, name: str) -> Callable[..., NoReturn]:
        # mmcv checks at import that every op exists, so the error has to wait for a call.
        if name.startswith('__'):
            raise AttributeError(name)
        return lambda *args, **kwargs: _unavailable(name)


def apply() -> None:
    if importlib.util.find_spec(MODULE) is not None:
        return
    module = StandIn(MODULE)
    module.__spec__ = importlib.machinery.ModuleSpec(MODULE, loader=None)
    vars(module).update({kernel.__name__: kernel for kernel in KERNELS})
    sys.modules[MODULE] = module
