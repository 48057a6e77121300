import functools
from collections.abc import Sequence
from typing import Any

import torch
from mmdet.models import RPNHead
from mmdet.registry import MODELS
from mmengine.structures import InstanceData
from torch import Tensor

from ..task_modules.batched import clip_boxes, padded, pick, sample_priors, suppress


def _by_anchor(levels: Sequence[Tensor], width: int) -> Tensor:
    """Maps each level's (B, anchors * width, H, W) to (B, all anchors, width) in fp32."""
    return torch.cat([x.permute(0, 2, 3, 1).reshape(len(x), -1, width) for x in levels], 1).float()


def _layout(levels: Sequence[Tensor]) -> tuple[tuple[torch.Size, ...], torch.device]:
    return tuple(level.shape[2:] for level in levels), levels[0].device


# Padded sizes recur, and making their anchors anew takes hundreds of small kernels.
@functools.lru_cache(32)
def _grid_anchors(generator: Any, sizes: tuple, device: torch.device) -> list[Tensor]:
    return generator.grid_priors(sizes, device=device)


@functools.lru_cache(128)
def _valid_flags(generator: Any, sizes: tuple, device: torch.device, pad_shape: tuple) -> Tensor:
    return torch.cat(generator.valid_flags(sizes, pad_shape, device))


@MODELS.register_module()
class BatchedRPNHead(RPNHead):
    """`RPNHead` with the same losses and proposals, computed for the whole batch at once."""

    def _anchors(self, cls_scores: Sequence[Tensor]) -> list[Tensor]:
        return _grid_anchors(self.prior_generator, *_layout(cls_scores))

    def _on_image(self, cls_scores: Sequence[Tensor], metas: list[dict]) -> Tensor:
        """(B, all anchors): false over the padding that only serves to stack the batch."""
        grid = self.prior_generator, *_layout(cls_scores)
        return torch.stack([_valid_flags(*grid, tuple(meta['pad_shape'])) for meta in metas])

    def loss_by_feat(
        self,
        cls_scores: Sequence[Tensor],
        bbox_preds: Sequence[Tensor],
        batch_gt_instances: list[InstanceData],
        batch_img_metas: list[dict],
        batch_gt_instances_ignore: list[InstanceData] | None = None,
    ) -> dict[str, Tensor]:
        anchors = torch.cat(self._anchors(cls_scores)).expand(len(batch_img_metas), -1, -1)
        truths = padded([instances.bboxes for instances in batch_gt_instances])
        samples = sample_priors(
            self.assigner,
            self.sampler,
            anchors,
            self._on_image(cls_scores, batch_img_metas),
            truths,
            batch_gt_instances_ignore or [None] * len(truths),
        )
        # Partly labelled images give negatives too: few random anchors fit an unlabelled thing.
        positive, valid = samples.positive.flatten(), samples.valid.flatten()
        priors = pick(anchors, samples.indices).flatten(0, 1)
        targets = pick(truths, samples.matched).flatten(0, 1).where(positive[:, None], priors)
        count = valid.sum().clamp(min=1)
        return dict(
            # Label 0 is the one class, and 1 the background.
            loss_rpn_cls=self.loss_cls(
                pick(_by_anchor(cls_scores, 1), samples.indices).flatten(0, 1),
                (~positive).long(),
                valid.float(),
                avg_factor=count,
            ),
            loss_rpn_bbox=self.loss_bbox(
                pick(_by_anchor(bbox_preds, 4), samples.indices).flatten(0, 1),
                self.bbox_coder.encode(priors, targets),
                positive[:, None].float(),
                avg_factor=count,
            ),
        )

    @torch.no_grad()
    def predict_by_feat(
        self,
        cls_scores: Sequence[Tensor],
        bbox_preds: Sequence[Tensor],
        batch_img_metas: list[dict],
        cfg: Any = None,
        rescale: bool = False,
    ) -> list[InstanceData]:
        if rescale:
            return super().predict_by_feat(
                cls_scores, bbox_preds, batch_img_metas=batch_img_metas, cfg=cfg, rescale=True
            )
        cfg = cfg or self.test_cfg
        anchors, logits = self._anchors(cls_scores), _by_anchor(cls_scores, 1)[..., 0]
        best, levels, start = [], [], 0
        for level, level_logits in enumerate(logits.split([*map(len, anchors)], dim=1)):
            best.append(start + level_logits.topk(min(cfg.nms_pre, level_logits.shape[1])).indices)
            levels.append(torch.full_like(best[-1][0], level))
            start += level_logits.shape[1]
        indices = torch.cat(best, dim=1)
        deltas = pick(_by_anchor(bbox_preds, 4), indices)
        boxes = self.bbox_coder.decode(torch.cat(anchors)[indices.flatten()], deltas.flatten(0, 1))
        boxes = clip_boxes(boxes.view_as(deltas), batch_img_metas, cfg.nms.get('offset', 0))
        scores = pick(logits, indices).sigmoid()
        large = (boxes[..., 2:] - boxes[..., :2] > cfg.min_bbox_size).all(dim=2)
        kept, counts = suppress(boxes, scores, torch.cat(levels), large, cfg.nms, cfg.max_per_img)
        rows = zip(
            pick(boxes, kept), pick(scores, kept), torch.zeros_like(kept), counts, strict=True
        )
        return [InstanceData(bboxes=b[:n], scores=s[:n], labels=c[:n]) for b, s, c, n in rows]
