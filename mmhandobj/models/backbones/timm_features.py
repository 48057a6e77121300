"""timm networks as backbones, for mmseg and mmdet alike."""

from collections.abc import Sequence
from typing import Any

import timm
import torch
from mmengine.model import BaseModule
from mmengine.registry import MODELS
from timm.models.resnet import BasicBlock, Bottleneck
from torch import Tensor, nn

from ...errors import InputError


@MODELS.register_module()
class TimmFeatures(BaseModule):
    """The feature maps of a timm network.

    Unlike mmseg's `TIMMBackbone`, it downloads weights when training starts and not when it is
    built, so that testing a checkpoint needs no network.

    Args:
        name: A timm model, such as `resnet18.tv_in1k`.
        frozen: Names of sub-modules or parameters that are not trained, such as `layer1`.
        norm_eval: Keep all batch-norm statistics as they were pretrained.
        block_dropout: Element-wise dropout before the last convolution of each ResNet block.
        **options: For `timm.create_model`, such as `out_indices`.
    """

    def __init__(
        self,
        name: str,
        pretrained: bool = True,
        frozen: Sequence[str] = (),
        norm_eval: bool = False,
        block_dropout: float = 0.0,
        **options: Any,
    ) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.norm_eval = norm_eval
        self._options = dict(model_name=name, features_only=True, **options)
        self.net = timm.create_model(**self._options).to(memory_format=torch.channels_last)
        for part in frozen:
            self._freeze(part)
        self.broadcasts_samples = block_dropout > 0
        if block_dropout:
            self._add_block_dropout(block_dropout)

    def _freeze(self, part: str) -> None:
        matches = [
            p for name, p in self.net.named_parameters() if f'{name}.'.startswith(f'{part}.')
        ]
        if not matches:
            raise InputError(f'{self._options["model_name"]} has no part {part!r} to freeze')
        for parameter in matches:
            parameter.requires_grad_(False)

    def _add_block_dropout(self, ratio: float) -> None:
        blocks = [m for m in self.net.modules() if isinstance(m, BasicBlock | Bottleneck)]
        if not blocks:
            raise InputError(f'block_dropout needs a ResNet, not {self._options["model_name"]}')
        for block in blocks:
            # This slot comes just before the ReLU, with which dropout commutes.
            block.drop_block = nn.Dropout(ratio)

    def init_weights(self) -> None:
        if self.pretrained:
            trained = timm.create_model(**self._options, pretrained=True)
            self.net.load_state_dict(trained.state_dict())

    def train(self, mode: bool = True) -> 'TimmFeatures':
        super().train(mode)
        for module in self.modules():
            if isinstance(module, nn.BatchNorm2d) and (
                self.norm_eval or not module.weight.requires_grad
            ):
                module.eval()
        return self

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.net(images.contiguous(memory_format=torch.channels_last)))
