"""A hand segmentor's two training phases: on source labels, and on its own pseudo-labels."""

from dataclasses import dataclass
from typing import Any

import torch
from mmengine.structures import PixelData
from mmseg.models import EncoderDecoder
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample
from mmseg.utils import add_prefix
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.modules.batchnorm import _BatchNorm

from ...structures.pseudo_labels import IGNORE, unpack_pseudo_label
from ...utils.attributes import overridden
from ...utils.errors import InputError
from ...utils.precision import fast_precision
from ..losses.mask_losses import logit_of_mean, soft_dice, weighted_bce
from ..overrides import image_statistics


@dataclass(frozen=True)
class Adaptation:
    """How a segmentor learns from pseudo-labels.

    Args:
        passes: Stochastic passes whose mean enters the loss: 10 in the paper, 1 in its code.
        shape_weight: Lambda of Eq. 8, for a model that has a shape prior.
        dice_weight: The weight of a Dice term beside Eq. 5, which the paper does not have.
        dice_smoothing: The smoothing of that term, in pixels.
        norm_eval: Keep the source's batch-norm statistics, and not learn the target's.
    """

    passes: int = 1
    shape_weight: float = 0.1
    dice_weight: float = 0.0
    dice_smoothing: float = 1.0
    norm_eval: bool = False


@MODELS.register_module()
class HandSegmentor(EncoderDecoder):
    """An `EncoderDecoder` for hands that reports its uncertainty, and that UMA can adapt.

    A prediction has three (1, H, W) maps at the image's own size: `seg_logits` (the hand
    probability, as mmseg does for one channel), `pred_sem_seg` and `uncertainty`. Here the
    uncertainty is p(1 - p), from a single pass; `BayesianSegmentor` samples it.

    Args:
        shape_prior: A `HandShapePrior`, trained beside the source model and frozen in adaptation.
        adaptation: `Adaptation` options. With them the model trains on pseudo-labels.
        norm_stats: Batch norm predicts with its `running` statistics, or with each `image`'s own.
        half: Predict in fp16 or bf16 where the hardware has it.
    """

    def __init__(
        self,
        *,
        shape_prior: dict | None = None,
        adaptation: dict | None = None,
        norm_stats: str = 'running',
        half: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if norm_stats not in ('running', 'image'):
            raise InputError(f"norm_stats is 'running' or 'image', not {norm_stats!r}")
        self._check_head()
        self.norm_stats = norm_stats
        self.predict_in_half = half
        self.shape_prior = MODELS.build(shape_prior) if shape_prior else None
        self.adaptation = None if adaptation is None else Adaptation(**adaptation)
        if self.adaptation:
            for unused in (self.shape_prior, getattr(self, 'auxiliary_head', None)):
                if unused is not None:
                    unused.requires_grad_(False)

    def _check_head(self) -> None:
        if self.num_classes != 2:
            raise InputError(f'a hand segmentor needs num_classes=2, not {self.num_classes}')
        if (self.test_cfg or {}).get('mode', 'whole') != 'whole':
            raise InputError("a hand segmentor needs test_cfg=dict(mode='whole')")
        losses = self.decode_head.loss_decode.modules()
        if self.out_channels == 1 and not all(getattr(m, 'use_sigmoid', True) for m in losses):
            raise InputError('a softmax over one channel never learns: set use_sigmoid=True')

    def train(self, mode: bool = True) -> 'HandSegmentor':
        super().train(mode)
        if self.adaptation and self.adaptation.norm_eval:
            for module in self.modules():
                if isinstance(module, _BatchNorm):
                    module.eval()
        return self

    def hand_logits(self, head_output: Tensor, size: torch.Size) -> Tensor:
        """Maps the head's one sigmoid or two softmax channels to (N, *size) logits in fp32."""
        logits = head_output.float()
        if logits.shape[1] == 2:
            logits = logits[:, 1:] - logits[:, :1]
        return F.interpolate(logits, size, mode='bilinear', align_corners=self.align_corners)[:, 0]

    def stages(self) -> list[nn.Module]:
        """The modules that lead from images to the head's output, in order."""
        return [self.backbone, *([self.neck] if self.with_neck else []), self.decode_head]

    def training_passes(self, images: Tensor, count: int) -> list[Tensor]:
        """The head's output for each of `count` stochastic passes. Without dropout, just one."""
        return [self._forward(images)]

    def loss(self, inputs: Tensor, data_samples: list[SegDataSample]) -> dict[str, Tensor]:
        seg_maps = torch.cat([sample.gt_sem_seg.data for sample in data_samples])
        if self.adaptation:
            return self._adaptation_loss(inputs, seg_maps, self.adaptation)
        features = self.extract_feat(inputs)
        output = self.decode_head(features)
        losses = add_prefix(self.decode_head.loss_by_feat(output, data_samples), 'decode')
        if self.out_channels == 1:
            losses.pop('decode.acc_seg', None)  # mmseg takes the argmax of the one channel
        if self.with_auxiliary_head:
            losses.update(self._auxiliary_head_forward_train(features, data_samples))
        if prior := self.shape_prior:
            probs = self.hand_logits(output, seg_maps.shape[1:]).sigmoid() * (seg_maps != IGNORE)
            losses['loss_discriminator'] = prior.discriminator_loss((seg_maps == 1).float(), probs)
            losses['loss_shape'] = prior.loss_weight * prior.shape_loss(probs)
        return losses

    def _adaptation_loss(
        self, images: Tensor, packed: Tensor, options: Adaptation
    ) -> dict[str, Tensor]:
        """Eq. 8, or Eq. 4 without a shape prior."""
        outputs = self.training_passes(images, options.passes)
        passes = [self.hand_logits(output, packed.shape[1:]) for output in outputs]
        logits = logit_of_mean(torch.stack(passes)) if len(passes) > 1 else passes[0]
        targets = unpack_pseudo_label(packed)
        losses = dict(loss_pseudo=weighted_bce(logits, *targets))
        if options.dice_weight:
            losses['loss_dice'] = options.dice_weight * soft_dice(
                logits, *targets, options.dice_smoothing
            )
        if self.shape_prior and options.shape_weight:
            probs = logits.sigmoid() * (packed != IGNORE)
            losses['loss_shape'] = options.shape_weight * self.shape_prior.shape_loss(probs)
        return losses

    def _estimate(self, images: Tensor) -> Tensor:
        """The work of `estimate`, which has set the modes and the precision."""
        probs = self.hand_logits(self._forward(images), images.shape[2:]).sigmoid()
        return torch.stack([probs, probs * (1 - probs)], dim=1)

    @torch.no_grad()
    def estimate(self, images: Tensor) -> Tensor:
        """Maps normalised (N, 3, H, W) images to (N, 2, H, W): probability and uncertainty.

        It leaves the model as it was, whichever mode that is in.
        """
        norms = [m for m in self.modules() if isinstance(m, _BatchNorm)]
        # A CPU gains nothing from batches, and its kernels round by batch size.
        batches = images.split(1 if images.is_cpu else len(images))
        with (
            overridden(self.modules(), 'training', lambda module: False),
            overridden(norms if self.norm_stats == 'image' else [], 'forward', image_statistics),
            fast_precision(images.device, self.predict_in_half),
        ):
            return torch.cat([self._estimate(batch) for batch in batches])

    def predict(
        self, inputs: Tensor, data_samples: list[SegDataSample] | None = None
    ) -> list[SegDataSample]:
        samples = data_samples or [SegDataSample() for _ in inputs]
        return [
            with_maps(sample, undo_padding_and_flip(maps, sample.metainfo))
            for maps, sample in zip(self.estimate(inputs), samples, strict=True)
        ]


def with_maps(sample: SegDataSample, maps: Tensor) -> SegDataSample:
    """Gives the sample a (2, H, W) probability and uncertainty, resized to its `ori_shape`."""
    size = tuple(sample.get('ori_shape', maps.shape[1:]))
    if size != maps.shape[1:]:
        maps = F.interpolate(maps[None], size, mode='bilinear')[0]
    sample.seg_logits = PixelData(data=maps[:1])
    sample.pred_sem_seg = PixelData(data=(maps[:1] > 0.5).long())
    sample.uncertainty = PixelData(data=maps[1:])
    return sample


def undo_padding_and_flip(maps: Tensor, metainfo: dict) -> Tensor:
    """Makes (C, H, W) maps of the network's input cover just the image, the right way round."""
    left, right, top, bottom = metainfo.get('img_padding_size', (0, 0, 0, 0))
    maps = maps[:, top : maps.shape[1] - bottom, left : maps.shape[2] - right]
    if metainfo.get('flip'):
        dims = dict(horizontal=[2], vertical=[1], diagonal=[1, 2])
        maps = maps.flip(dims[metainfo['flip_direction']])
    return maps
