"""Converts mmdet's and mmseg's data samples to this package's result types."""

import math
from collections.abc import Sequence
from typing import Any

from mmdet.structures import DetDataSample
from mmengine.structures import InstanceData
from mmseg.structures import SegDataSample
from torch import Tensor

from .detections import Detection, Hand
from .frame import Frame
from .frame_result import FrameResult
from .hand_maps import HandMaps
from .schema import CONTACTS, SIDES, UNKNOWN


def to_frame_result(
    frame: Frame, sample: DetDataSample | SegDataSample, classes: Sequence[str], score_thr: float
) -> FrameResult:
    """Converts a model's prediction for `frame`. Boxes that score under `score_thr` are dropped."""
    if isinstance(sample, DetDataSample):
        return FrameResult(frame, *to_hands_and_objects(sample.pred_instances, classes, score_thr))
    if 'uncertainty' not in sample:  # one of mmseg's own segmentors
        mask = 255 * (sample.pred_sem_seg.data[0] > 0).byte().cpu().numpy()
        return FrameResult(frame, maps=HandMaps(mask, None))
    probs, variance = sample.seg_logits.data[0], sample.uncertainty.data[0]
    return FrameResult(frame, maps=HandMaps.from_probabilities(probs, variance, frame.image.shape))


def to_hands_and_objects(
    instances: InstanceData, classes: Sequence[str], score_thr: float = 0.0
) -> tuple[list[Hand], list[Detection]]:
    """Converts predicted instances, or annotated ones, which score 1.

    A link to an object that scores under `score_thr` is dropped with that object.
    """

    def column(key: str, default: float) -> list:
        return instances[key].tolist() if key in instances else [default] * len(instances)

    boxes = getattr(instances.bboxes, 'tensor', instances.bboxes).tolist()
    labels, scores = [classes[label] for label in instances.labels.tolist()], column('scores', 1.0)
    kept = [row for row, score in enumerate(scores) if score >= score_thr]
    object_rows = [row for row in kept if labels[row] != 'hand']
    masks = instances.get('masks')
    sides, contacts, links, wearers = (
        column(key, UNKNOWN) for key in ('sides', 'contacts', 'links', 'wearers')
    )
    probabilities = {
        name: column(f'{name}s', math.nan)
        for name in ('left_score', 'contact_score', 'wearer_score')
    }

    def common_fields(row: int) -> dict[str, Any]:
        # Copied, because a view would keep the masks of the dropped boxes in memory too.
        mask = masks[row].cpu().numpy().astype(bool) if isinstance(masks, Tensor) else None
        mask = mask if mask is not None and mask.any() else None  # empty stands for unknown
        return dict(bbox=tuple(boxes[row]), score=scores[row], label=labels[row], mask=mask)

    def hand(row: int) -> Hand:
        return Hand(
            **common_fields(row),
            side=None if sides[row] == UNKNOWN else SIDES[sides[row]],
            contact=None if contacts[row] == UNKNOWN else CONTACTS[contacts[row]],
            object_index=object_rows.index(links[row]) if links[row] in object_rows else None,
            wearer=None if wearers[row] == UNKNOWN else bool(wearers[row]),
            **{name: p[row] for name, p in probabilities.items() if not math.isnan(p[row])},
        )

    hands = [hand(row) for row in kept if labels[row] == 'hand']
    return hands, [Detection(**common_fields(row)) for row in object_rows]
