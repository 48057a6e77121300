from collections.abc import Sequence
from typing import Any

import torch
from mmdet.models import StandardRoIHead
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from mmengine.structures import InstanceData
from torch import Tensor

from ..task_modules.batched import (
    Samples,
    clip_boxes,
    has_area,
    padded,
    pick,
    sample_priors,
    suppress,
)
from .pooling import pool_rois


def as_rois(boxes: Tensor) -> Tensor:
    """Maps (B, N, 4) boxes to (B, N, 5), each led by the index of its image."""
    images = torch.arange(len(boxes), device=boxes.device)[:, None, None]
    return torch.cat([images.expand(-1, boxes.shape[1], 1), boxes], dim=2)


def with_background(logits: Tensor, unlabelled: Tensor) -> Tensor:
    """Moves the probability of each row's (N, classes) `unlabelled` classes to the background."""
    classes, background = logits[:, :-1], logits[:, -1:]
    merged = torch.cat([classes.masked_fill(~unlabelled, -1e4), background], dim=1)
    return torch.cat([classes.masked_fill(unlabelled, -1e4), merged.logsumexp(1, True)], dim=1)


@MODELS.register_module()
class BatchedRoIHead(StandardRoIHead):
    """`StandardRoIHead` for boxes alone, computed for the whole batch at once.

    Each detection also has `priors`, the proposal that it came from.
    """

    def _roi_features(self, x: Sequence[Tensor], rois: Tensor) -> Tensor:
        features = pool_rois(self.bbox_roi_extractor, x, rois)
        return self.shared_head(features) if self.with_shared_head else features

    def _bbox_forward(self, x: Sequence[Tensor], rois: Tensor) -> dict:
        features = self._roi_features(x, rois)
        scores, deltas = self.bbox_head(features)
        # In bf16, scores near 1 would tie, and decoded boxes would be off by a pixel.
        return dict(cls_score=scores.float(), bbox_pred=deltas.float(), bbox_feats=features)

    def loss(
        self,
        x: Sequence[Tensor],
        rpn_results_list: list[InstanceData],
        batch_data_samples: list[DetDataSample],
    ) -> dict[str, Tensor]:
        truths = padded([sample.gt_instances.bboxes for sample in batch_data_samples])
        priors = padded([proposals.bboxes for proposals in rpn_results_list])
        if self.bbox_sampler.add_gt_as_proposals:
            priors = torch.cat([truths, priors], dim=1)
        ignored = [sample.get('ignored_instances') for sample in batch_data_samples]
        samples = sample_priors(
            self.bbox_assigner, self.bbox_sampler, priors, has_area(priors), truths, ignored
        )
        rois = as_rois(pick(priors, samples.indices))
        return self.loss_by_samples(x, rois, samples, batch_data_samples)

    def loss_by_samples(
        self, x: Sequence[Tensor], rois: Tensor, samples: Samples, batch: list[DetDataSample]
    ) -> dict[str, Tensor]:
        truths, labels = (
            pick(padded([sample.gt_instances[key] for sample in batch]), samples.matched)
            for key in ('bboxes', 'labels')
        )
        labels = labels.where(samples.positive, self.bbox_head.num_classes)
        drawn = torch.where(samples.valid)
        rois, truths, labels = rois[drawn], truths[drawn], labels[drawn]
        # The box head regresses positives alone, and never reads the targets of the others.
        if not self.bbox_head.reg_decoded_bbox:
            truths = self.bbox_head.bbox_coder.encode(rois[:, 1:], truths)
        outputs, weights = self._bbox_forward(x, rois), torch.ones_like(truths)
        scores = outputs['cls_score']
        flags = [sample.get('unlabelled', [False] * self.bbox_head.num_classes) for sample in batch]
        if any(map(any, flags)):
            unlabelled = labels.new_tensor(flags, dtype=torch.bool)[drawn[0]]
            # A pseudo box, or one mixed in from another image, can be of an unlabelled class.
            own_class = labels[:, None] == torch.arange(unlabelled.shape[1], device=labels.device)
            scores = with_background(scores, unlabelled & ~own_class)
        return self.bbox_head.loss(
            scores, outputs['bbox_pred'], rois, labels, weights[:, 0], truths, weights
        )

    def predict_bbox(
        self,
        x: Sequence[Tensor],
        batch_img_metas: list[dict],
        rpn_results_list: list[InstanceData],
        rcnn_test_cfg: Any,
        rescale: bool = False,
    ) -> list[InstanceData]:
        if rcnn_test_cfg is None:  # Soft Teacher asks for the scores of every proposal
            return super().predict_bbox(x, batch_img_metas, rpn_results_list, None, rescale)
        priors = padded([proposals.bboxes for proposals in rpn_results_list])
        images, classes = len(priors), self.bbox_head.num_classes
        outputs = self._bbox_forward(x, as_rois(priors).flatten(0, 1))

        # From here on, a candidate is one proposal as one class.
        scores = outputs['cls_score'].softmax(dim=1)[:, :classes].reshape(images, -1)
        deltas = outputs['bbox_pred'].unflatten(1, (-1, 4)).expand(-1, classes, -1).flatten(0, 1)
        priors = priors.repeat_interleave(classes, dim=1)
        boxes = self.bbox_head.bbox_coder.decode(priors.flatten(0, 1), deltas).view_as(priors)
        boxes = clip_boxes(boxes, batch_img_metas, rcnn_test_cfg.nms.get('offset', 0))
        if rescale:
            boxes /= boxes.new_tensor([[[*meta['scale_factor']] * 2] for meta in batch_img_metas])
        labels = torch.arange(scores.shape[1], device=scores.device) % classes
        valid = priors.any(dim=2) & (scores > rcnn_test_cfg.score_thr)
        kept, counts = suppress(
            boxes, scores, labels, valid, rcnn_test_cfg.nms, rcnn_test_cfg.max_per_img
        )
        fields = dict(bboxes=boxes, scores=scores, labels=labels.expand_as(scores), priors=priors)
        fields = {name: pick(values, kept) for name, values in fields.items()}
        return [
            InstanceData(**{name: values[image, :count] for name, values in fields.items()})
            for image, count in enumerate(counts)
        ]
