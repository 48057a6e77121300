"""Soft pseudo-labels from an ensemble of detectors, for classes that look alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from mmdet.registry import DATASETS

from ..datasets.detection.base import Box, Frame, HandObjectDataset, box_iou
from ..io.text import folded
from ..utils.errors import InputError
from .teacher_detections import Scored, dataset_frames, image_paths, teacher_boxes

# The IoU from which two detections are of one instance, as in weighted boxes fusion.
_SAME_INSTANCE = 0.55
# An instance with this score is a label, however few boxes the labelled frames have.
_SURE = 0.5
_SINKHORN_STEPS = 50


@dataclass
class Instance:
    """The detections of all the teachers in one place, best first.

    `class_scores` has a row for each teacher, with its best score there for each class.
    """

    class_scores: np.ndarray
    boxes: list[Sequence[float]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    @property
    def corners(self) -> list[float]:
        return np.average(self.boxes, axis=0, weights=self.weights).tolist()

    @property
    def score(self) -> float:
        """How sure the teachers are, on average, that something of any class is there."""
        return self.class_scores.mean(0).sum()


def fuse_detections(by_teacher: Sequence[Scored], classes: Sequence[str]) -> list[Instance]:
    """Groups the detections of one image by their place, whatever their class and teacher."""
    columns = {folded(name): column for column, name in enumerate(classes)}
    found = [(score, box, row) for row, scored in enumerate(by_teacher) for score, box in scored]
    instances: list[Instance] = []
    for score, box, row in sorted(found, key=lambda each: -each[0]):
        if (column := columns.get(folded(box['name']))) is None:
            raise InputError(f"a teacher finds {box['name']!r}, which the config's metainfo lacks")
        overlaps = [box_iou(instance.boxes[0], box['corners']) for instance in instances]
        if max(overlaps, default=0) < _SAME_INSTANCE:
            instances.append(instance := Instance(np.zeros((len(by_teacher), len(classes)))))
        else:
            instance = instances[np.argmax(overlaps)]
        instance.class_scores[row, column] = max(instance.class_scores[row, column], score)
        instance.boxes.append(box['corners'])
        instance.weights.append(score**2)
    return instances


def align_to_counts(scores: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Turns each row of scores into probabilities, whose sums by class are in the counts' ratio.

    This is distribution alignment by Sinkhorn's iteration. A class that scores 0 stays at 0.
    """
    tiny = 1e-9  # keeps a row whose only class has no count
    probs = scores / scores.sum(1, keepdims=True)
    for _ in range(_SINKHORN_STEPS):
        probs *= (counts + tiny) / (probs.sum(0) + tiny)
        probs /= probs.sum(1, keepdims=True)
    return probs


def soft_labels(
    images: Sequence[list[Instance]],
    labelled: Sequence[Frame],
    classes: Sequence[str],
    temperature: float,
) -> list[list[Box]]:
    """Each image's labels, with at least as many boxes per image as the labelled frames have.

    An instance that scores over half of the threshold for that, and no more, is an ignore region.
    """
    names = Counter(folded(b.name) for frame in labelled for b in frame.boxes if not b.ignore)
    scores = sorted(instance.score for image in images for instance in image)
    if not (scores and names):
        raise InputError('the teachers find nothing' if names else '`like` has no box')
    wanted = max(1, round(names.total() * len(images) / len(labelled)))
    threshold = min(_SURE, scores[-wanted:][0])
    sure = [each for image in images for each in image if each.score >= threshold]
    sharpened = np.array([each.class_scores.mean(0) for each in sure]) ** (1 / temperature)
    aligned = iter(align_to_counts(sharpened, np.array([names[folded(name)] for name in classes])))

    def label(instance: Instance) -> Box:
        if instance.score < threshold:
            name = classes[instance.class_scores.sum(0).argmax()]
            return Box(name, instance.corners, ignore=True)
        probs = next(aligned)
        return Box(classes[probs.argmax()], instance.corners, class_probs=probs.tolist())

    return [[label(each) for each in image if each.score >= threshold / 2] for image in images]


@DATASETS.register_module()
class SoftLabelledDataset(HandObjectDataset):
    """Unlabelled images, with the averaged detections of several teachers as soft labels.

    A box's class is drawn from its probabilities each time the image is loaded, so a detector
    learns them with its usual loss. Hard labels would teach the rare classes as the common ones
    that they resemble. The labels are boxes, without masks or hand attributes.

    Args:
        images: A folder, a text file that lists images, or a dataset whose images alone are used.
        teachers: Zoo names or checkpoints of detectors with the same classes.
        like: A labelled dataset from the same source. The soft labels get its number of boxes per
            image, and its share of each class.
        temperature: Under 1 it sharpens the probabilities, and near 0 the labels are hard.
        cache_dir: Where each teacher's detections are kept, for later runs on these images.
        **kwargs: The arguments of `HandObjectDataset`.
    """

    def __init__(
        self,
        images: str | dict,
        teachers: str | Sequence[str],
        like: dict,
        temperature: float = 0.5,
        cache_dir: str = 'work_dirs/pseudo_boxes',
        **kwargs: Any,
    ) -> None:
        if not teachers:
            raise InputError('SoftLabelledDataset needs at least one teacher')
        if not temperature >= 0.01:  # the scores would underflow
            raise InputError(f'temperature is {temperature}, and must be 0.01 or more')
        self.images = images
        self.teachers = [teachers] if isinstance(teachers, str) else teachers
        self.like = like
        self.temperature = temperature
        self.cache_dir = Path(cache_dir).expanduser()
        super().__init__(**kwargs)

    def read_frames(self) -> list[Frame]:
        paths, classes = image_paths(self.images), self._metainfo['classes']
        labelled = dataset_frames(self.like)
        by_teacher = [teacher_boxes(teacher, paths, self.cache_dir) for teacher in self.teachers]
        images = [fuse_detections(found, classes) for found in zip(*by_teacher, strict=True)]
        return [*map(Frame, paths, soft_labels(images, labelled, classes, self.temperature))]

    def prepare_data(self, idx: int) -> Any:
        info = self.get_data_info(idx)
        for instance in info['instances']:
            if probs := instance.get('class_probs'):
                instance['bbox_label'] = int(np.random.choice(len(probs), p=probs))
        return self.pipeline(info)
