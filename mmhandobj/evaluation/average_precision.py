"""VOC-style matching and average precision. Boxes are (N, 4) corners."""

import numpy as np
from mmdet.evaluation.functional import average_precision, bbox_overlaps

HIT, MISS, SKIPPED = 1, 0, -1


def match(
    boxes: np.ndarray,
    truths: np.ndarray,
    ignored: np.ndarray,
    iou_thr: float,
    inclusive: bool,
) -> np.ndarray:
    """For each box, the index of the truth that it overlaps most, if by more than `iou_thr`.

    Otherwise -1, or -2 where it lies mostly inside an ignored region.
    """
    matches = np.full(len(boxes), -1)
    if len(ignored):
        inside = bbox_overlaps(boxes, ignored, 'iof', use_legacy_coordinate=inclusive)
        matches[inside.max(axis=1) > iou_thr] = -2
    if len(truths):
        ious = bbox_overlaps(boxes, truths, use_legacy_coordinate=inclusive)
        matches = np.where(ious.max(axis=1) > iou_thr, ious.argmax(axis=1), matches)
    return matches


def judge(matches: np.ndarray, correct: np.ndarray, known: np.ndarray) -> np.ndarray:
    """`HIT`, `MISS` or `SKIPPED` for each detection, best score first.

    A detection that is not `correct[detection, truth]` misses, and leaves the truth free. One on a
    truth that is not `known` is skipped.
    """
    outcomes = np.where(matches == -2, SKIPPED, MISS)
    taken = set()
    for index in np.flatnonzero(matches >= 0):
        truth = matches[index]
        if not known[truth]:
            outcomes[index] = SKIPPED
        elif correct[index, truth] and truth not in taken:
            outcomes[index] = HIT
            taken.add(truth)
    return outcomes


def summarise(
    scores: np.ndarray, outcomes: np.ndarray, truths: int, score_thr: float
) -> dict[str, float]:
    """All-point AP, 11-point AP, and the precision of the detections from `score_thr` up."""
    order = np.argsort(-scores, kind='stable')
    order = order[outcomes[order] != SKIPPED]
    hits = outcomes[order] == HIT
    recalls, precisions = hits.cumsum() / truths, hits.cumsum() / np.arange(1, len(hits) + 1)
    confident = hits[scores[order] >= score_thr]
    summary = dict(
        AP=float(average_precision(recalls, precisions, 'area')),
        AP11=float(average_precision(recalls, precisions, '11points')),
    )
    if len(confident):
        summary['precision'] = float(confident.mean())
    return summary
