"""mmdet's assignment, sampling and NMS, for a whole batch at once.

mmdet does them image by image, and waits for the GPU dozens of times in each. Here B is the batch
size, and N the number of boxes that each image is padded to.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from mmcv.ops import batched_nms
from mmdet.models.task_modules import MaxIoUAssigner, RandomSampler
from mmdet.structures.bbox import bbox_overlaps
from mmengine.structures import InstanceData
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ...utils.errors import InputError


def padded(tensors: Sequence[Tensor], value: float = 0) -> Tensor:
    """Stacks tensors of unequal lengths into (B, N, ...), with N at least 1."""
    filler = tensors[0].new_zeros((1, *tensors[0].shape[1:]))
    return pad_sequence([*tensors, filler], batch_first=True, padding_value=value)[:-1]


def pick(values: Tensor, indices: Tensor) -> Tensor:
    """Indexes each image's row of (B, N, ...) `values` with its row of (B, K) `indices`."""
    return values[torch.arange(len(values), device=values.device)[:, None], indices]


def has_area(boxes: Tensor) -> Tensor:
    """Whether each box has a positive width and height. Padding has not."""
    return (boxes[..., 2:] > boxes[..., :2]).all(dim=-1)


def assign(
    assigner: MaxIoUAssigner, priors: Tensor, valid: Tensor, truths: Tensor, ignored: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Returns three (B, N) tensors: each prior's best true box, the positives and the negatives."""
    if assigner.ignore_iof_thr > 0:
        crowded = bbox_overlaps(priors, ignored, 'iof').amax(dim=2) > assigner.ignore_iof_thr
        valid = valid & ~crowded
    ious = bbox_overlaps(truths, priors) * valid[:, None]
    best, matched = ious.max(dim=1)
    positive = best >= assigner.pos_iou_thr
    if assigner.match_low_quality:
        peaks = ious.amax(dim=2, keepdim=True)
        claims = (ious == peaks) & (peaks >= assigner.min_pos_iou) & (peaks > 0)
        # Of two truths that claim one prior, the later wins.
        claimed, from_the_end = claims.flip(1).max(dim=1)
        matched = torch.where(claimed, truths.shape[1] - 1 - from_the_end, matched)
        positive |= claimed
    return matched, positive, valid & ~positive & (best < assigner.neg_iou_thr)


def sample_indices(
    sampler: RandomSampler, positive: Tensor, negative: Tensor
) -> tuple[Tensor, Tensor]:
    """Samples positives up to their share, then negatives. Returns (B, K) indices and validity."""
    priorities = torch.rand(positive.shape, device=positive.device)
    total = min(sampler.num, priorities.shape[1])
    share = min(total, int(sampler.num * sampler.pos_fraction))
    _, winners = priorities.where(positive, -1).topk(share)
    drawn = positive & torch.zeros_like(positive).scatter(1, winners, True)
    best, indices = priorities.where(negative, -1).masked_fill(drawn, 2).topk(total)
    return indices, best >= 0


class Samples(NamedTuple):
    """Each is (B, K). `matched` indexes the truths where `positive`; not `valid` is padding."""

    indices: Tensor
    matched: Tensor
    positive: Tensor
    valid: Tensor


def sample_priors(
    assigner: MaxIoUAssigner,
    sampler: RandomSampler,
    priors: Tensor,
    valid: Tensor,
    truths: Tensor,
    ignored: Sequence[InstanceData | None],
) -> Samples:
    """Assigns (B, N, 4) anchors or proposals to the true boxes, and samples some to train on."""
    if type(assigner) is not MaxIoUAssigner or type(sampler) is not RandomSampler:
        raise InputError('the batched heads work with MaxIoUAssigner and RandomSampler only')
    nothing = truths.new_zeros(0, 4)
    regions = padded(
        [nothing if found is None else found.get('bboxes', nothing) for found in ignored]
    )
    matched, positive, negative = assign(assigner, priors, valid, truths, regions)
    indices, valid = sample_indices(sampler, positive, negative)
    return Samples(indices, pick(matched, indices), pick(positive, indices) & valid, valid)


def clip_boxes(boxes: Tensor, metas: Sequence[dict], last_pixel: int = 0) -> Tensor:
    """Clips (B, N, 4) boxes, each row to its own image."""
    limits = boxes.new_tensor([tuple(meta['img_shape'][1::-1]) * 2 for meta in metas]) - last_pixel
    return boxes.clamp(min=0).minimum(limits[:, None])


def suppress(
    boxes: Tensor, scores: Tensor, groups: Tensor, valid: Tensor, nms: dict, limit: int
) -> tuple[Tensor, list[int]]:
    """NMS within each image and each of the (N,) `groups`.

    Returns (B, K) indices, best first, and how many of them count in each image.
    """
    images, columns = torch.where(valid)
    survivors = torch.full_like(scores, -1)
    if len(images):
        # A CPU compares every pair that it is given, so it is given one group at a time.
        nms = dict(nms, split_thr=0) if boxes.is_cpu else nms
        keys = groups[columns] * len(boxes) + images
        _, kept = batched_nms(boxes[images, columns], scores[images, columns], keys, nms)
        survivors[images[kept], columns[kept]] = scores[images[kept], columns[kept]]
    survivors, indices = survivors.sort(dim=1, descending=True, stable=True)
    return indices[:, :limit], (survivors[:, :limit] >= 0).sum(dim=1).tolist()
