"""Pseudo-labels for detection, from a teacher that is stronger than the student."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mmdet.registry import DATASETS

from ..datasets.detection.base import Box, Frame, HandObjectDataset, box_iou
from .teacher_detections import Scored, dataset_frames, image_paths, teacher_boxes

_SAME_PLACE = 0.7


def without_rivals(scored: Scored) -> Scored:
    """Of boxes in the same place, keeps the best: an instance has one class."""
    kept: Scored = []
    for score, box in sorted(scored, key=lambda pair: -pair[0]):
        if all(box_iou(box['corners'], other['corners']) < _SAME_PLACE for _, other in kept):
            kept.append((score, box))
    return kept


def matching_thresholds(images: Sequence[Scored], labelled: Sequence[Frame]) -> dict[str, float]:
    """For each class, the score that keeps as many boxes per image as the labelled frames have."""
    counts = Counter(box.name for frame in labelled for box in frame.boxes if not box.ignore)
    thresholds = {}
    for name, count in counts.items():
        scores = sorted(score for image in images for score, box in image if box['name'] == name)
        if scores:
            thresholds[name] = scores[-max(1, round(count * len(images) / len(labelled))) :][0]
    return thresholds


def pseudo_labels(scored: Scored, thresholds: dict[str, float], default: float) -> list[Box]:
    """Boxes over their class's threshold are labels, and those over half of it ignore regions."""
    boxes = []
    for score, fields in scored:
        threshold = thresholds.get(fields['name'], default)
        if score >= threshold / 2:
            boxes.append(replace(Box(**fields), ignore=score < threshold))
    ids = {box.id for box in boxes}
    for box in boxes:
        if box.object_id not in ids:
            box.object_id = None
    return boxes


@DATASETS.register_module()
class PseudoLabelledDataset(HandObjectDataset):
    """Unlabelled images, with a fixed teacher's detections as their labels.

    The labels have the teacher's masks and links, and the sides, owners and contact states that it
    is sure of. A detection that scores a little too low is neither an instance nor background.

    Args:
        images: A folder, a text file that lists images, or a dataset whose images alone are used.
        teacher: A zoo name or a checkpoint of a detector with the same classes.
        score_thr: The score from which a detection is a label.
        like: A labelled dataset from the same source. Each of its classes then gets the threshold
            that keeps as many boxes per image as it has, so that a hard class is not lost.
        cache_dir: Where the detections are kept, for later runs with this teacher and these images.
        **kwargs: The arguments of `HandObjectDataset`.
    """

    def __init__(
        self,
        images: str | dict,
        teacher: str,
        score_thr: float = 0.4,
        like: dict | None = None,
        cache_dir: str = 'work_dirs/pseudo_boxes',
        **kwargs: Any,
    ) -> None:
        self.images = images
        self.teacher = teacher
        self.score_thr = score_thr
        self.like = like
        self.cache_dir = Path(cache_dir).expanduser()
        super().__init__(**kwargs)

    def read_frames(self) -> list[Frame]:
        paths = image_paths(self.images)
        images = [*map(without_rivals, teacher_boxes(self.teacher, paths, self.cache_dir))]
        thresholds = matching_thresholds(images, dataset_frames(self.like)) if self.like else {}
        return [
            Frame(path, pseudo_labels(scored, thresholds, self.score_thr))
            for path, scored in zip(paths, images, strict=True)
        ]
