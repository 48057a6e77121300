"""Pseudo-labels for detection, from a teacher that is stronger than the student."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
from mmdet.registry import DATASETS
from mmengine.dist import all_gather_object, broadcast_object_list, get_dist_info, is_main_process

from ..checkpoints import checkpoint_path
from ..datasets.detection.base import Box, Frame, HandObjectDataset, box_iou
from ..io.checksums import file_sha256, fingerprint
from ..io.frames import still_frames
from ..io.images import list_images
from ..io.text import read_json, write_json
from ..structures.detections import Detection, Hand
from ..structures.frame_result import FrameResult
from ..structures.run_lengths import encode_mask
from ..utils.errors import InputError
from ..utils.progress import with_progress
from .predictor import Predictor

# Each of an image's detections, as its score and the arguments of `Box`.
Scored = list[tuple[float, dict]]
_LOWEST_SCORE, _SAME_PLACE, _SURE = 0.05, 0.7, 0.75


def _if_sure(answer: Any, probability: float | None) -> Any:
    return answer if probability is None or max(probability, 1 - probability) >= _SURE else None


def _box(found: Detection, index: int) -> Box:
    outline = None if found.mask is None else encode_mask(found.mask)
    box = Box(found.label, found.bbox, id=index, segmentation=outline)
    if isinstance(found, Hand):
        box.side = _if_sure(found.side, found.left_score)
        box.wearer = _if_sure(found.wearer, found.wearer_score)
        box.contact = _if_sure(found.contact, found.contact_score)
        box.object_id = found.object_index
    return box


def _scored_boxes(result: FrameResult) -> Scored:
    """Objects come first, so that a hand's `object_index` is its object's id."""
    detections = enumerate([*result.objects, *result.hands])
    return [
        (found.score, asdict(_box(found, index)))
        for index, found in detections
        if min(found.bbox[2] - found.bbox[0], found.bbox[3] - found.bbox[1]) > 2
    ]


def _run_teacher(teacher: str, paths: Sequence[str]) -> list[Scored]:
    """Each rank labels a share of the images, and gets the labels of all."""
    rank, ranks = get_dist_info()
    share = paths[rank * len(paths) // ranks : (rank + 1) * len(paths) // ranks]
    # Building a model draws random numbers, and a run must not depend on what is cached.
    with torch.random.fork_rng(devices=[]):
        predictor = Predictor(teacher)
    if predictor.kind != 'detector':
        raise InputError(f'{teacher}: a segmentor cannot teach a detector')
    results = with_progress(predictor.stream(still_frames(share), _LOWEST_SCORE), len(share))
    return [*itertools.chain(*all_gather_object([*map(_scored_boxes, results)]))]


def teacher_boxes(teacher: str, paths: Sequence[str], cache_dir: Path) -> list[Scored]:
    """The teacher's detections in each image, cached by the content of its weights and of those."""
    if not checkpoint_path(teacher).is_file():
        raise InputError(f'{teacher}: no such checkpoint; train the teacher first')
    contents = [file_sha256(checkpoint_path(teacher)), *(fingerprint(Path(p)) for p in paths)]
    cache = cache_dir / f'{hashlib.sha256(repr(contents).encode()).hexdigest()[:16]}.json'
    stored = [read_json(cache) if cache.is_file() else None]
    broadcast_object_list(stored)  # or machines with their own disks could disagree
    if stored[0] is not None:
        return stored[0]
    found = _run_teacher(teacher, paths)
    if is_main_process():
        write_json(cache, found)
    return found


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


def _frames_of(dataset: dict) -> list[Frame]:
    return DATASETS.build(dict(dataset, pipeline=[], lazy_init=True)).selected_frames()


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
        if isinstance(self.images, dict):
            paths = [frame.path for frame in _frames_of(self.images)]
        else:
            paths = list_images(self.images)
        images = [*map(without_rivals, teacher_boxes(self.teacher, paths, self.cache_dir))]
        thresholds = matching_thresholds(images, _frames_of(self.like)) if self.like else {}
        return [
            Frame(path, pseudo_labels(scored, thresholds, self.score_thr))
            for path, scored in zip(paths, images, strict=True)
        ]
