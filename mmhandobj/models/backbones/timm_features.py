"""timm networks as backbones, for mmseg and mmdet alike."""

from collections.abc import Sequence
from typing import Any, cast

import timm
import torch
from mmcv.cnn import ConvModule
from mmengine.model import BaseModule
from mmengine.registry import MODELS
from timm.models.resnet import BasicBlock, Bottleneck
from torch import Tensor, nn

from ...utils.errors import InputError
from .low_rank import add_adapters

# Commits on Hugging Face. Low-rank adapters fit only the weights that they were trained on.
_REVISIONS = {'vit_small_patch14_dinov2.lvd142m': '4610ca143709d58a633b6397a74412c2c3842454'}


def _detail_stem(channels: int) -> nn.Module:
    """Three convolutions that give a map at stride 4, finer than a ViT's patches."""
    layers = (
        ConvModule(width, channels, 3, stride, padding=1, norm_cfg=dict(type='BN'))
        for width, stride in ((3, 2), (channels, 2), (channels, 1))
    )
    return nn.Sequential(*layers).to(memory_format=torch.channels_last)


@MODELS.register_module()
class TimmFeatures(BaseModule):
    """The feature maps of a timm network.

    Unlike mmseg's `TIMMBackbone`, it downloads weights when training starts and not when it is
    built, so that testing a checkpoint needs no network.

    Args:
        name: A timm model, such as `resnet18.tv_in1k`.
        pretrained: Start training from that model's weights on Hugging Face.
        frozen: Names of sub-modules or parameters that are not trained, such as `layer1`.
        norm_eval: Keep all batch-norm statistics as they were pretrained.
        block_dropout: Element-wise dropout before the last convolution of each ResNet block.
        low_rank: Train only adapters of this rank on the linear layers.
        detail_channels: Give a ViT one more output, first: a few convolutions at stride 4.
        **options: For `timm.create_model`, such as `out_indices`.
    """

    def __init__(
        self,
        name: str,
        pretrained: bool = True,
        frozen: Sequence[str] = (),
        norm_eval: bool = False,
        block_dropout: float = 0.0,
        low_rank: int = 0,
        detail_channels: int = 0,
        **options: Any,
    ) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.norm_eval = norm_eval
        self._options = dict(model_name=name, features_only=True, **options)
        self.net = timm.create_model(**self._options).to(memory_format=torch.channels_last)
        self._attentions: list[Any] = [
            m for m in self.net.modules() if getattr(m, 'fused_attn', False)
        ]
        self.stride = cast(Any, self.net).feature_info.reduction()[-1]
        self.detail = _detail_stem(detail_channels) if detail_channels else None
        if low_rank:
            add_adapters(self.net, low_rank)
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

    def fix_size(self, height: int, width: int) -> None:
        """Resamples a ViT's position embedding to this size once, for export at a fixed size."""
        vit: Any = getattr(self.net, 'model', self.net)
        if getattr(vit, 'dynamic_img_size', False):
            vit.set_input_size((height, width))

    def hub_weights(self) -> dict[str, Tensor]:
        """The pretrained weights of `net`, downloaded once and then cached."""
        name = self._options['model_name']
        pin = dict(hf_hub_id=f'timm/{name}@{_REVISIONS[name]}') if name in _REVISIONS else None
        options = {'pretrained_cfg_overlay': pin, **self._options}
        try:
            return timm.create_model(**options, pretrained=True).state_dict()
        except OSError as error:
            raise InputError(
                f'the backbone timm/{name} could not be fetched from '
                f'Hugging Face, and is not in its cache ({type(error).__name__})'
            ) from error

    def init_weights(self) -> None:
        if self.pretrained:
            self.net.load_state_dict({**self.net.state_dict(), **self.hub_weights()})

    def train(self, mode: bool = True) -> 'TimmFeatures':
        super().train(mode)
        for module in self.modules():
            if isinstance(module, nn.BatchNorm2d) and (
                self.norm_eval or not module.weight.requires_grad
            ):
                module.eval()
        return self

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        for attention in self._attentions:
            # On a CPU, two plain matrix products take half the time of torch's fused kernel.
            attention.fused_attn = not images.is_cpu
        images = images.contiguous(memory_format=torch.channels_last)
        return (*([self.detail(images)] if self.detail else []), *self.net(images))
