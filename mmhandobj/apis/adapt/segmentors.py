"""Adapting a hand segmentor, with UMA's loss on a teacher's masks."""

import copy
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from mmengine.config import Config

from ...engine.labeller import Estimate, estimates
from ...engine.mask_teachers import SAM, load_mask_teacher
from ...evaluation.uncertainty_metric import frame_doubt
from ...io.images import list_images, read_image
from ...models.loading import LoadedModel, load_segmentor
from ...models.segmentors.views import Views
from ...structures.hand_maps import HandMaps
from ...utils.config_parts import find_part
from ...utils.errors import InputError
from ...utils.paths import CONFIG_DIR
from ...visualization.masks import draw_mask
from ..train.runs import load_config
from .guard import MIN_HAND_AREA
from .labels import labelled_samples
from .task import Task

_MAX_DOUBT = 0.15
# A model can only learn from its own labels if they are better than its predictions.
OWN_VIEWS: dict = dict(flip=True)
# Few frames need as many steps as many do.
_MIN_IMAGES_A_ROUND = 240


def adaptation_config(student: LoadedModel) -> Config:
    """`configs/adapt/default.py`, with the student's network, input size and preprocessing."""
    cfg = load_config(CONFIG_DIR / 'adapt' / 'default.py')
    recipe, model = cfg.model, copy.deepcopy(student.cfg.model)
    model.adaptation = recipe.adaptation
    preprocessor = model.data_preprocessor
    preprocessor.update(type='PastingPreProcessor', paste_prob=recipe.data_preprocessor.paste_prob)
    if model.backbone.type == 'TimmFeatures':
        model.backbone.pretrained = False
    cfg.model, cfg.test_dataloader = model, student.cfg.test_dataloader

    frames = cfg.train_dataloader.dataset.dataset
    frames.label_pipeline = [find_part(frames.label_pipeline, 'LoadImageFromFile'), *student.steps]
    warp = find_part(frames.pipeline, 'RandomWarp')
    warp.size = tuple(preprocessor.get('size') or warp.size[::-1])[::-1]
    return cfg


def _repeated(dataset: dict, length: int, images: int) -> dict:
    """The dataset, repeated until it has at least this many images."""
    return dict(type='RepeatDataset', times=-(-images // length), dataset=dataset)


def _labelled(cfg: Config, labels: dict, images: int) -> dict:
    """The labels, repeated to that many images, with the recipe's augmentation."""
    steps = cfg.train_dataloader.dataset.dataset.pipeline
    pipeline = [cfg.load_mask if step.type == 'LoadPseudoLabel' else step for step in steps]
    return _repeated(dict(labels, pipeline=pipeline), len(labels['indices']), images)


def _estimates(model: str, paths: Iterable[Path], views: Views | None = None) -> Iterator[Estimate]:
    loaded = load_mask_teacher(model)
    return estimates(loaded.model, ([loaded.pack(read_image(path))] for path in paths), views)


class SegmentorTask(Task[Estimate]):
    scope, coco_dataset, zoo_teacher = 'mmseg', 'CocoMaskDataset', 'hands-accurate'
    measure = 'mask IoU'

    def check(self, model: str, learns: bool) -> None:
        if model == SAM and learns:
            raise InputError('SAM cannot learn from --labels; leave out one of the two')
        load_mask_teacher(model)

    def predict(self, model: str, paths: Iterable[Path]) -> Iterator[Estimate]:
        return _estimates(model, paths)

    def teach_itself(self, model: str, paths: Iterable[Path]) -> Iterator[Estimate]:
        return _estimates(model, paths, Views(**OWN_VIEWS))

    def read_labels(self, labels: dict) -> list[tuple[Path, Estimate]]:
        steps = [dict(type='LoadHandMask'), dict(type='PackSegInputs')]
        samples = labelled_samples(labels, steps, self.scope)
        masks = ((sample, (sample.gt_sem_seg.data[0] == 1).float()) for sample in samples)
        return [(Path(s.img_path), Estimate(s, mask, torch.zeros_like(mask))) for s, mask in masks]

    def overlap(self, prediction: Estimate, reference: Estimate) -> tuple[float, float]:
        truth = reference.probs.cpu().numpy() > 0.5
        mask = cv2.resize(prediction.probs.cpu().numpy(), truth.shape[::-1]) > 0.5
        if truth.mean() > MIN_HAND_AREA:
            return (mask & truth).sum() / (mask | truth).sum(), np.nan
        return np.nan, (mask & ~truth).mean()

    def shows_a_hand(self, prediction: Estimate) -> bool:
        area = float((prediction.probs > 0.5).float().mean())
        return area > MIN_HAND_AREA and self.doubt(prediction) < _MAX_DOUBT

    def doubt(self, prediction: Estimate) -> float:
        return frame_doubt(prediction.probs, prediction.variance)

    def draw(self, image: np.ndarray, prediction: Estimate) -> np.ndarray:
        return draw_mask(image, HandMaps.from_probabilities(*prediction[1:], image.shape).mask)

    def teacher_config(self, teacher: str, labels: dict) -> Config:
        cfg = adaptation_config(load_segmentor(teacher))
        cfg.load_from, cfg.custom_hooks = teacher, []
        cfg.train_dataloader.dataset = _labelled(cfg, labels, _MIN_IMAGES_A_ROUND)
        return cfg

    def student_config(self, model: str, teacher: str, frames: Path, labels: dict | None) -> Config:
        cfg = adaptation_config(load_segmentor(model))
        cfg.load_from, hook = model, find_part(cfg.custom_hooks, 'UMAHook')
        hook.update(teacher=teacher, views=OWN_VIEWS if teacher == model else None)
        recipe, count = cfg.train_dataloader.dataset, len(list_images(frames))
        images = max(_MIN_IMAGES_A_ROUND, recipe.times * count)
        dataset = _repeated(dict(recipe.dataset, images=str(frames)), count, images)
        if labels:
            parts = [dataset, _labelled(cfg, labels, images // 3)]
            dataset = dict(type='ConcatDataset', datasets=parts)
        cfg.train_dataloader.dataset = dataset
        return cfg
