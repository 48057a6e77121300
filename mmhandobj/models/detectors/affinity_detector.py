"""The zoo's detector: hands, held objects, their masks and the hands' attributes in one pass."""

from collections.abc import Sequence
from typing import Any

import torch
from mmdet.models import BaseDetector
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from torch import Tensor, nn
from torch.nn import functional as F

from ...structures.schema import HAND, OBJECT, PORTABLE, STATIONARY, UNKNOWN
from ...utils.precision import fast_precision
from ..affinity.decoder import AffinityDecoder, Candidates
from ..affinity.head import Cells
from ..affinity.instances import Learned, to_instances
from ..affinity.losses import attribute_losses, class_loss, class_map_losses, instance_losses
from ..affinity.targets import Truth
from .teacher_weights import LoadsTeacherWeights


@MODELS.register_module()
class AffinityDetector(LoadsTeacherWeights, BaseDetector):
    """A one-stage detector of hands and held objects, with one dense mask decoder for all of them.

    Its predictions have `bboxes`, `scores`, `labels` and `masks`. Hands also have `sides`,
    `contacts`, `wearers` and `links`, and the probabilities `left_scores`, `contact_scores` and
    `wearer_scores`. An output whose labels training never saw is predicted as unknown.

    Args:
        backbone: Gives feature maps, finest first.
        bbox_head: A `AffinityHead`.
        decode_head: A `LightHead`, which predicts the hand pixels. A segmentor with the same
            backbone and head can start from this detector's weights.
        rare_weight: The loss weight of hands that hold nothing, and of other people's hands.
        half: Predict in fp16 or bf16 where the hardware has it.
        test_cfg: The options of `AffinityDecoder`.
        **kwargs: `data_preprocessor` and `init_cfg`.
    """

    learned_masks: Tensor  # whether training has seen an outline of a hand, and of an object

    def __init__(
        self,
        backbone: dict,
        bbox_head: dict,
        decode_head: dict,
        rare_weight: float = 2.0,
        half: bool = True,
        test_cfg: dict | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.backbone = MODELS.build(backbone)
        self.bbox_head = MODELS.build(bbox_head)
        self.decode_head = MODELS.build(decode_head)
        self.object_seg = nn.Conv2d(self.decode_head.channels, 1, 1)
        self.decoder = AffinityDecoder(**(test_cfg or {}))
        self.rare_weight = rare_weight
        self.predict_in_half = half
        self.register_buffer('learned_masks', torch.zeros(2, dtype=torch.bool))

    @property
    def learned(self) -> Learned:
        return Learned._make([*self.bbox_head.learned.tolist(), self.learned_masks.tolist()])

    def extract_feat(self, batch_inputs: Tensor) -> Sequence[Tensor]:
        return self.backbone(batch_inputs)

    def _forward(
        self, batch_inputs: Tensor, batch_data_samples: Any = None
    ) -> tuple[Cells, Tensor]:
        """The head's output, and (B, 2, h, w) logits of hand and object pixels at stride 4."""
        features = self.extract_feat(batch_inputs)
        cells = self.bbox_head(features)
        fused = self.decode_head.fused_features(features)
        coarse = F.interpolate(cells.object_map, fused.shape[2:], mode='bilinear')
        hands, objects = self.decode_head.conv_seg(fused), self.object_seg(fused)
        return cells, torch.cat([hands.float(), objects + coarse], dim=1)

    def loss(self, batch_inputs: Tensor, batch_data_samples: list[DetDataSample]) -> dict:
        cells, class_maps = self._forward(batch_inputs)
        image = batch_inputs.shape[2:]
        # Half precision would round box coordinates by whole pixels.
        with fast_precision(batch_inputs.device, enabled=False):
            truth = Truth.from_samples(batch_data_samples, image, class_maps.shape[2:])
            self._record_kinds_of_label(truth)
            membership = truth.membership(cells.grid, image)
            return {
                'loss_cls': class_loss(cells, truth, membership, image),
                **instance_losses(cells, class_maps, truth, membership, image),
                **attribute_losses(cells, truth, membership, self.rare_weight),
                **class_map_losses(class_maps, truth, image),
            }

    def _record_kinds_of_label(self, truth: Truth) -> None:
        object_kinds = (truth.contacts == PORTABLE) | (truth.contacts == STATIONARY)
        sides, wearers, contacts, links = (
            codes != UNKNOWN for codes in (truth.sides, truth.wearers, truth.contacts, truth.links)
        )
        known = torch.stack([sides, wearers, contacts, object_kinds, links])
        self.bbox_head.learned |= known.flatten(1).any(dim=1)
        outlined = [truth.outlined & (truth.labels == label) for label in (HAND, OBJECT)]
        self.learned_masks |= torch.stack(outlined).flatten(1).any(dim=1)

    def candidates(self, images: Tensor, limits: Tensor, learned: Learned) -> Candidates:
        """A fixed number of candidates for each normalised image.

        `limits` is each image's (B, 2) width and height, within the padded batch.
        """
        with fast_precision(images.device, self.predict_in_half):
            cells, class_maps = self._forward(images)
        with fast_precision(images.device, enabled=False):
            return self.decoder.decode(cells, class_maps, images.shape[2:], limits, learned.links)

    @torch.no_grad()
    def predict(
        self, batch_inputs: Tensor, batch_data_samples: list[DetDataSample], rescale: bool = True
    ) -> list[DetDataSample]:
        limits = batch_inputs.new_tensor([sample.img_shape[1::-1] for sample in batch_data_samples])
        learned = self.learned
        found = self.candidates(batch_inputs, limits.float(), learned)
        for index, sample in enumerate(batch_data_samples):
            sample.pred_instances = to_instances(
                Candidates(*(values[index] for values in found)),
                learned,
                self.decoder,
                input_shape=batch_inputs.shape[2:],
                output_shape=sample.ori_shape if rescale else sample.img_shape,
                scale=sample.get('scale_factor', (1, 1)) if rescale else (1, 1),
            )
        return batch_data_samples
