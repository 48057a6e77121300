"""Making a model faster to predict with."""

import copy
import itertools
from typing import Any

from mmcv.cnn import ConvModule
from timm.layers import BatchNormAct2d
from timm.models import _efficientnet_blocks as mobile
from timm.models.resnet import BasicBlock, Bottleneck
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

from ..utils.precision import fast_dtype
from .backbones.low_rank import merge_adapters

# In these, a batch norm that is declared right after a convolution is all that reads its output.
_PLAIN_BLOCKS = (
    BasicBlock,
    Bottleneck,
    mobile.ConvBnAct,
    mobile.DepthwiseSeparableConv,
    mobile.InvertedResidual,
)


def _fold_batch_norms(model: Any) -> None:
    for block in list(model.modules()):
        conv_first = type(block) is ConvModule and block.order[:2] == ('conv', 'norm')
        if not conv_first and type(block) not in _PLAIN_BLOCKS:
            continue
        for (conv_name, conv), (norm_name, norm) in itertools.pairwise([*block.named_children()]):
            foldable = type(norm) in (nn.BatchNorm2d, BatchNormAct2d) and norm.track_running_stats
            if type(conv) is nn.Conv2d and foldable:
                setattr(block, conv_name, fuse_conv_bn_eval(conv, norm))
                setattr(block, norm_name, getattr(norm, 'act', nn.Identity()))


def streamline(model: Any) -> Any:
    """Merges adapters, folds batch norm into convolutions and casts weights to half precision.

    The model predicts faster, and can no longer be trained.
    """
    merge_adapters(model.eval())
    if getattr(model, 'norm_stats', 'running') == 'running':
        _fold_batch_norms(model)
    if getattr(model, 'predict_in_half', False):
        for module in model.modules():
            if isinstance(module, nn.Conv2d | nn.Linear):
                module.to(fast_dtype(module.weight.device))
    return model.requires_grad_(False)


def replica(model: nn.Module) -> Any:
    """A copy for another thread, with its own modules but the same weight tensors."""
    shared = {id(tensor): tensor for tensor in (*model.parameters(), *model.buffers())}
    return copy.deepcopy(model, shared)
