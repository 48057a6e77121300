"""Adapting a detector of hands and objects, on a teacher's detections."""

import copy
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from mmengine.config import Config
from scipy.optimize import linear_sum_assignment

from ...datasets.detection.base import box_iou
from ...datasets.transforms.geometric import size_with_area
from ...engine.mask_teachers import SAM
from ...engine.predictor import Predictor
from ...io.frames import still_frames
from ...io.images import list_images, read_image
from ...models.loading import load_model
from ...structures.data_samples import to_hands_and_objects
from ...structures.frame_result import FrameResult
from ...structures.schema import CLASSES
from ...utils.config_parts import find_part
from ...utils.errors import InputError
from ...utils.paths import CONFIG_DIR
from ...visualization.hands import draw_hands
from ..train.runs import load_config
from .labels import labelled_samples
from .task import Task

# `predict`'s default, so that the checks judge what a user will see.
_SCORE_THR, _SURE = 0.3, 0.5
# A training crop has this share of the pixels that the model predicts on, as in the zoo's recipes.
_CROP_SHARE = 0.68


def _recipe(name: str, example: np.ndarray) -> Config:
    """`configs/adapt/detector.py`, with this detector, and crops of the example's shape."""
    cfg, loaded = load_config(CONFIG_DIR / 'adapt' / 'detector.py'), load_model(name)
    model = copy.deepcopy(loaded.cfg.model.get('detector', loaded.cfg.model))
    if model.backbone.type == 'TimmFeatures':
        model.backbone.pretrained = False
    cfg.model, cfg.load_from, cfg.test_dataloader = model, name, loaded.cfg.test_dataloader
    pixels = _CROP_SHARE * loaded.pack(example)['inputs'][0].numel()
    size = size_with_area(example.shape, pixels, model.data_preprocessor.get('pad_size_divisor', 1))
    find_part(cfg.train_dataloader.dataset.pipeline, 'RandomInstanceWarp').size = size
    return cfg


class DetectorTask(Task[FrameResult]):
    scope, coco_dataset, zoo_teacher = 'mmdet', 'HandObjectCocoDataset', 'hand-object'
    measure = 'box IoU'

    def check(self, model: str, learns: bool) -> None:
        if model == SAM or (loaded := load_model(model)).cfg.default_scope != self.scope:
            raise InputError(f'{model}: not a detector, so it cannot teach one')
        if loaded.classes != CLASSES:
            raise InputError(
                f'{model}: its classes are not {" and ".join(CLASSES)}. To train other classes '
                'with unlabelled frames, see configs/semi_supervised'
            )

    def predict(self, model: str, paths: Iterable[Path]) -> Iterator[FrameResult]:
        return Predictor(model).stream(still_frames(paths), _SCORE_THR)

    def read_labels(self, labels: dict) -> list[tuple[Path, FrameResult]]:
        steps = [dict(type='LoadHandAnnotations'), dict(type='PackHandInputs')]
        samples = labelled_samples(labels, steps, self.scope)
        frames = still_frames(sample.img_path for sample in samples)
        return [
            (Path(frame.file), FrameResult(frame, *to_hands_and_objects(s.gt_instances, CLASSES)))
            for frame, s in zip(frames, samples, strict=True)
        ]

    def overlap(self, prediction: FrameResult, reference: FrameResult) -> tuple[float, float]:
        """The mean IoU of the boxes of both with their matches, where one without a match has 0."""
        if not reference.hands:
            corners = np.reshape([hand.bbox for hand in prediction.hands], (-1, 2, 2))
            return np.nan, np.diff(corners, axis=1).prod(2).sum() / reference.frame.image[
                ..., 0
            ].size
        pairs: list[tuple] = [(prediction.hands, reference.hands)]
        if reference.objects:  # labels may have hands alone
            pairs.append((prediction.objects, reference.objects))
        matched, boxes = 0.0, 0
        for found, wanted in pairs:
            ious = np.array([[box_iou(a.bbox, b.bbox) for a in found] for b in wanted])
            matched += ious[linear_sum_assignment(ious, maximize=True)].sum()
            boxes += len(found) + len(wanted)
        return 2 * matched / boxes, np.nan

    def shows_a_hand(self, prediction: FrameResult) -> bool:
        return any(hand.score > _SURE for hand in prediction.hands)

    def doubt(self, prediction: FrameResult) -> float:
        return sum(1 - found.score for found in (*prediction.hands, *prediction.objects))

    def draw(self, image: np.ndarray, prediction: FrameResult) -> np.ndarray:
        return draw_hands(image, prediction.hands, prediction.objects)

    def teacher_config(self, teacher: str, labels: dict) -> Config:
        ((example, _),) = self.read_labels(dict(labels, indices=labels['indices'][:1]))
        cfg = _recipe(teacher, read_image(example))
        cfg.train_dataloader.dataset = dict(labels, pipeline=cfg.train_dataloader.dataset.pipeline)
        cfg.train_cfg.max_iters = cfg.teacher_iters
        return cfg

    def student_config(self, model: str, teacher: str, frames: Path, labels: dict | None) -> Config:
        cfg = _recipe(model, read_image(list_images(frames)[0]))
        dataset = cfg.train_dataloader.dataset
        dataset.update(images=str(frames), teacher=teacher, cache_dir=str(frames.parent))
        if labels:
            parts = [dict(labels, pipeline=dataset.pipeline), dataset]
            cfg.train_dataloader.dataset = dict(type='ConcatDataset', datasets=parts)
            cfg.train_dataloader.sampler = cfg.sampler_with_labels
        return cfg
