"""Running a fixed teacher over unlabelled images once, and caching its detections."""

import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from mmdet.registry import DATASETS
from mmengine.dist import all_gather_object, broadcast_object_list, get_dist_info, is_main_process

from ..checkpoints import checkpoint_path
from ..datasets.detection.base import Box, Frame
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
_LOWEST_SCORE, _SURE = 0.05, 0.75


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


def dataset_frames(dataset: dict) -> list[Frame]:
    """The frames of a detection dataset's config, with their boxes."""
    return DATASETS.build(dict(dataset, pipeline=[], lazy_init=True)).selected_frames()


def image_paths(images: str | dict) -> list[str]:
    """The images of a folder, of a text file that lists them, or of a dataset's config."""
    if isinstance(images, dict):
        return [frame.path for frame in dataset_frames(images)]
    return list_images(images)
