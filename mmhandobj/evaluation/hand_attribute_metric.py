"""How often a detector is right about the hands that it finds, and how good its masks are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from mmdet.evaluation.functional import bbox_overlaps
from mmdet.registry import METRICS
from mmengine.evaluator import BaseMetric
from mmengine.structures import InstanceData

from ..structures.data_samples import to_hands_and_objects
from ..structures.detections import Detection, Hand
from ..structures.schema import CONTACTS, PORTABLE, SIDES

# A score's name, the true value that it is balanced over (or None), and a result in [0, 1].
Outcome = tuple[str, bool | None, float]
Scene = tuple[list[Hand], list[Detection]]
_MATCH_IOU = 0.5
_SMALL_HAND = 0.02  # the share of the image that its box covers


def _box_iou(a: Detection, b: Detection) -> float:
    return float(bbox_overlaps(np.array([a.bbox]), np.array([b.bbox]))[0, 0])


def _mask_iou(found: Iterable[Detection], true: Iterable[Detection]) -> float:
    """Of the union of the found masks with the union of the true ones."""
    a, b = (np.any([x.mask for x in each if x.mask is not None], axis=0) for each in (found, true))
    return float(np.sum(a & b) / np.sum(a | b))


def _attribute_outcomes(hand: Hand, true: Hand) -> Iterator[Outcome]:
    if true.side and hand.side and true.wearer is not False:
        yield 'side', None, hand.side == true.side
    if true.wearer is not None and hand.wearer is not None:
        yield 'wearer', true.wearer, hand.wearer == true.wearer
    if hand.contact and true.contact in ('none', *CONTACTS[PORTABLE:]):
        touches = true.contact != 'none'
        yield 'contact', touches, (hand.contact in CONTACTS[PORTABLE:]) == touches


def _hand_outcomes(found: Scene, truth: Scene, pixels: int) -> Iterator[Outcome]:
    unmatched = list(found[0])  # best first
    for true in truth[0]:
        near = (i for i, hand in enumerate(unmatched) if _box_iou(hand, true) >= _MATCH_IOU)
        index = next(near, None)
        x1, y1, x2, y2 = true.bbox
        size = 'small' if (x2 - x1) * (y2 - y1) < _SMALL_HAND * pixels else 'large'
        yield 'recall', None, index is not None
        yield f'{size}_hand_recall', None, index is not None
        if index is None:
            continue
        hand = unmatched.pop(index)
        yield from _attribute_outcomes(hand, true)
        if true.object_index is not None:
            held, true_held = hand.object_index, truth[1][true.object_index]
            yield (
                'link',
                None,
                held is not None and _box_iou(found[1][held], true_held) >= _MATCH_IOU,
            )


def _mask_outcomes(found: Scene, truth: Scene) -> Iterator[Outcome]:
    for side in SIDES:
        hands, true_hands = (
            [hand for hand in scene[0] if hand.side == side and hand.wearer is not False]
            for scene in (found, truth)
        )
        if true_hands and all(hand.mask is not None for hand in true_hands):
            yield 'side_mask_IoU', None, _mask_iou(hands, true_hands)
    if truth[0] and all(hand.mask is not None for hand in truth[0]):
        yield 'hand_mask_IoU', None, _mask_iou(found[0], truth[0])
    if truth[1] and all(thing.mask is not None for thing in truth[1]):
        held = [found[1][hand.object_index] for hand in found[0] if hand.object_index is not None]
        yield 'object_mask_IoU', None, _mask_iou(held, truth[1])


@METRICS.register_module()
class HandAttributeMetric(BaseMetric):
    """Scores in [0, 1] of what users see: the detections from `score_thr` up.

    A score is left out where the labels or the model lack what it needs. docs/detection.md defines
    each one.

    Args:
        score_thr: Detections under this score do not count.
    """

    default_prefix = 'det'

    def __init__(self, score_thr: float = 0.3, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.score_thr = score_thr

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for sample in data_samples:
            predicted, labelled = (
                InstanceData(**sample[key]) for key in ('pred_instances', 'gt_instances')
            )
            if 'masks' in labelled:
                labelled.masks = labelled.masks.to_tensor(bool, 'cpu')
            found = to_hands_and_objects(predicted, self.dataset_meta['classes'], self.score_thr)
            truth = to_hands_and_objects(labelled, self.dataset_meta['classes'])
            outcomes = [*_hand_outcomes(found, truth, int(np.prod(sample['ori_shape'])))]
            if 'masks' in predicted:
                outcomes += _mask_outcomes(found, truth)
            if not truth[0]:
                outcomes.append(('false_alarms', None, bool(found[0])))
            self.results.append(outcomes)

    def compute_metrics(self, results: list[list[Outcome]]) -> dict[str, float]:
        groups: dict[str, dict] = defaultdict(lambda: defaultdict(list))
        for outcomes in results:
            for name, true_value, result in outcomes:
                groups[name][true_value].append(result)
        return {
            name: float(np.mean([np.mean(group) for group in by_true_value.values()]))
            for name, by_true_value in sorted(groups.items())
        }
