from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from mmdet.evaluation.functional import bbox_overlaps
from mmdet.registry import METRICS
from mmengine.evaluator import BaseMetric

from ..structures.schema import ANY_OBJECT, NO_CONTACT, PORTABLE, UNKNOWN
from ..utils.errors import InputError
from .average_precision import judge, match, summarise

Instances = dict[str, np.ndarray]
Verdicts = tuple[np.ndarray, np.ndarray]  # (detection, truth) is correct; the truth is known


def _arrays(instances: dict) -> Instances:
    return {
        key: torch.as_tensor(getattr(values, 'tensor', values)).cpu().numpy()
        for key, values in instances.items()
        if key != 'masks'
    }


def attribute_verdicts(found: Instances, truth: Instances, iou_thr: float) -> dict[str, Verdicts]:
    """Shan et al.'s four conditions on a hand, for every pair of a detection and a truth."""
    contacts, true_contacts = found['contacts'][:, None], truth['contacts']
    unspecified = (true_contacts == ANY_OBJECT) & (contacts >= PORTABLE)
    linked, truly_linked = found['links'][:, None] != UNKNOWN, truth['links'] != UNKNOWN
    overlap = bbox_overlaps(found['bboxes'][found['links']], truth['bboxes'][truth['links']])
    verdicts = {
        'H+Side': (found['sides'][:, None] == truth['sides'], truth['sides'] != UNKNOWN),
        'H+State': ((contacts == true_contacts) | unspecified, true_contacts != UNKNOWN),
        'H+O': (
            np.where(truly_linked, linked & (overlap > iou_thr), ~linked),
            truly_linked | (true_contacts == NO_CONTACT),
        ),
    }
    correct, known = zip(*verdicts.values(), strict=True)
    return {**verdicts, 'All': (np.all(correct, axis=0), np.all(known, axis=0))}


@METRICS.register_module()
class HandObjectMetric(BaseMetric):
    """AP and precision for each class, their means, and Shan et al.'s H+Side, H+State, H+O and All.

    Scores are in [0, 1]: `AP` is all-point, and `AP11` the papers' 11-point. A class or attribute
    with no labels is left out, and so is the precision of a class with no confident detection.

    Args:
        iou_thr: A detection matches a true box if their IoU is over this.
        score_thr: Precision counts the detections from this score up.
        inclusive: Boxes include their last pixel, as in VOC and Shan et al.'s evaluation.
    """

    default_prefix = 'det'

    def __init__(
        self, iou_thr: float = 0.5, score_thr: float = 0.1, inclusive: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.iou_thr = iou_thr
        self.score_thr = score_thr
        self.inclusive = inclusive

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for sample in data_samples:
            if 'bboxes' not in sample.get('gt_instances', {}):
                raise InputError('HandObjectMetric needs LoadHandAnnotations after Resize')
            keys = 'pred_instances', 'gt_instances', 'ignored_instances'
            self.results.append(self._judge_image(*(_arrays(sample[key]) for key in keys)))

    def _judge_image(self, found: Instances, truth: Instances, ignored: Instances) -> dict:
        """For each class and condition: the scores, their outcomes, and the number of truths."""
        judged = {}
        for label, name in enumerate(self.dataset_meta['classes']):
            rows = np.flatnonzero(found['labels'] == label)
            rows = rows[np.argsort(-found['scores'][rows], kind='stable')]
            columns = np.flatnonzero(truth['labels'] == label)
            matches = match(
                found['bboxes'][rows],
                truth['bboxes'][columns],
                ignored['bboxes'][ignored['labels'] == label],
                self.iou_thr,
                self.inclusive,
            )
            shape = len(found['labels']), len(truth['labels'])
            conditions = {name: (np.ones(shape, bool), np.ones(shape[1], bool))}
            if name == 'hand' and 'links' in found and 'links' in truth:
                conditions.update(attribute_verdicts(found, truth, self.iou_thr))
            for condition, (correct, known) in conditions.items():
                outcomes = judge(matches, correct[np.ix_(rows, columns)], known[columns])
                judged[condition] = found['scores'][rows], outcomes, known[columns].sum()
        return judged

    def compute_metrics(self, results: list[dict]) -> dict[str, float]:
        metrics = {}
        class_values = defaultdict(list)
        for name in results[0]:
            scores, outcomes, truths = zip(*(image[name] for image in results), strict=True)
            if not sum(truths):
                continue
            summary = summarise(
                np.concatenate(scores), np.concatenate(outcomes), sum(truths), self.score_thr
            )
            for key, value in summary.items():
                if name in self.dataset_meta['classes']:
                    class_values[key].append(value)
                elif key == 'precision':
                    continue
                metrics[f'{name}_{key}'] = value
        names = dict(AP='mAP', AP11='mAP11', precision='precision')
        return {**{names[key]: float(np.mean(v)) for key, v in class_values.items()}, **metrics}
