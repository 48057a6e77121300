"""The default recipe, fitted to any hand segmentor."""

import copy
from pathlib import Path

from mmengine.config import Config

from ...checkpoints import ZOO
from ...models.loading import LoadedModel
from ...models.segmentors.views import Views
from ...utils.config_parts import find_part
from ...utils.paths import CONFIG_DIR
from ..train.runs import load_config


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


def teacher_views(cfg: Config) -> Views:
    """The flips and scales over which the teacher's labels are averaged."""
    return Views(**find_part(cfg.custom_hooks, 'UMAHook').views)


def choose_teacher(model: str | Path, teacher: str | Path | None) -> str:
    """The model that labels the frames. `self` stands for `model`.

    By default, a user's own checkpoint teaches itself: the zoo's teacher could undo what it has
    learnt, and agreement with that teacher would not show it.
    """
    if teacher is None and model in ZOO:
        return 'hands-accurate'
    return str(model if teacher in (None, 'self') else teacher)
