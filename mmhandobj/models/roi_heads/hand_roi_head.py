from collections.abc import Sequence
from typing import Any

import torch
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from mmdet.structures.bbox import bbox2roi
from mmengine.structures import InstanceData
from torch import Tensor

from ...structures.schema import HAND, NO_CONTACT, OBJECT, PERSON, SELF, UNKNOWN
from ...utils.errors import InputError
from ..task_modules.batched import Samples, padded
from .batched_roi_head import BatchedRoIHead
from .links import context_boxes, encode_offsets, nearest_objects, sizes


@MODELS.register_module()
class HandObjectRoIHead(BatchedRoIHead):
    """A box head whose hands also get `sides`, `contacts` and `links`, as in Shan et al.

    Classes 0 and 1 are hand and object. A link is the index of the object among the detections.
    Only hands go through the attribute head: positive samples, or the survivors of NMS.

    Args:
        attribute_head: A `HandAttributeHead`. Without one, this is a plain box head.
        context: How far the larger RoI reaches on each side, as a share of the box.
        link_score_thr: Objects under this score take no link.
        as_released: Behave as Shan et al.'s weights expect. The larger RoI's x is clipped to the
            image's height and its y to the width; distances are in thousands of original pixels,
            not in hand sizes; and hands that touch a person are linked too.
    """

    def __init__(
        self,
        attribute_head: dict | None = None,
        context: float = 0.3,
        link_score_thr: float = 0.3,
        as_released: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.attribute_head = MODELS.build(attribute_head) if attribute_head else None
        self.context = context
        self.link_score_thr = link_score_thr
        self.as_released = as_released

    def _hand_features(
        self, x: Sequence[Tensor], rois: Tensor, metas: list[dict]
    ) -> tuple[Tensor, Tensor]:
        """The features of (N, 5) RoIs, and of the larger RoIs around them."""
        shapes = rois.new_tensor([meta['img_shape'][:2] for meta in metas])[rois[:, 0].long()]
        limits = shapes if self.as_released else shapes.flip(1)
        larger = torch.cat([rois[:, :1], context_boxes(rois[:, 1:], self.context, limits)], dim=1)
        features = self._roi_features(x, torch.cat([rois, larger]))
        return features[: len(rois)], features[len(rois) :]

    def _distance_units(self, hands: Tensor, scales: Tensor | float) -> Tensor | float:
        return 1000 * scales if self.as_released else sizes(hands)

    def loss_by_samples(
        self, x: Sequence[Tensor], rois: Tensor, samples: Samples, batch: list[DetDataSample]
    ) -> dict[str, Tensor]:
        losses = super().loss_by_samples(x, rois, samples, batch)
        # Pseudo boxes, which have scores, teach no attributes.
        if self.attribute_head is None or 'scores' in batch[0].gt_instances:
            return losses
        if 'links' not in batch[0].gt_instances:
            raise InputError(
                'the attribute head needs LoadHandAnnotations and PackHandInputs in the pipeline'
            )
        boxes, labels, sides, contacts, links = (
            padded([sample.gt_instances[key] for sample in batch])
            for key in ('bboxes', 'labels', 'sides', 'contacts', 'links')
        )
        images, draws = torch.where(samples.positive & (labels.gather(1, samples.matched) == HAND))
        hands = images, samples.matched[images, draws]
        scales = rois.new_tensor([sample.get('scale_factor', (1, 1))[0] for sample in batch])
        units = self._distance_units(boxes[hands], scales[images])
        targets = InstanceData(
            sides=sides[hands],
            contacts=contacts[hands],
            offsets=encode_offsets(boxes[hands], boxes[images, links[hands]], units),
            linked=links[hands] != UNKNOWN,
        )
        features = self._hand_features(x, rois[images, draws], [s.metainfo for s in batch])
        return {**losses, **self.attribute_head.loss(*features, targets)}

    def predict_bbox(
        self,
        x: Sequence[Tensor],
        batch_img_metas: list[dict],
        rpn_results_list: list[InstanceData],
        rcnn_test_cfg: Any,
        rescale: bool = False,
    ) -> list[InstanceData]:
        batch = super().predict_bbox(x, batch_img_metas, rpn_results_list, rcnn_test_cfg, rescale)
        if self.attribute_head is None or rcnn_test_cfg is None:
            return batch
        proposals = [found.priors[found.labels == HAND] for found in batch]
        features = self._hand_features(x, bbox2roi(proposals), batch_img_metas)
        outputs = (
            part.split([*map(len, proposals)]) for part in self.attribute_head.predict(*features)
        )
        for found, meta, sides, contacts, offsets in zip(
            batch, batch_img_metas, *outputs, strict=True
        ):
            scale = 1 if rescale else meta.get('scale_factor', (1, 1))[0]
            links = self._links(found, contacts, offsets, scale)
            for name, values in dict(sides=sides, contacts=contacts, links=links).items():
                unknown = torch.full_like(found.labels, UNKNOWN)
                found[name] = unknown.masked_scatter(found.labels == HAND, values)
        return batch

    def _links(
        self, found: InstanceData, contacts: Tensor, offsets: Tensor, scale: float
    ) -> Tensor:
        (objects,) = torch.where((found.labels == OBJECT) & (found.scores >= self.link_score_thr))
        if not len(objects):
            return torch.full_like(contacts, UNKNOWN)
        hands = found.bboxes[found.labels == HAND]
        units = self._distance_units(hands, scale)
        links = objects[nearest_objects(hands, offsets, units, found.bboxes[objects])]
        free = [NO_CONTACT] if self.as_released else [NO_CONTACT, SELF, PERSON]
        unlinked = torch.isin(contacts, contacts.new_tensor(free)) | offsets[:, 0].isnan()
        return links.masked_fill(unlinked, UNKNOWN)
