"""The default recipe, fitted to any hand segmentor."""

import copy

from mmengine.config import Config

from ...models.loading import LoadedModel
from ...utils.paths import CONFIG_DIR
from ..train.runs import load_config


def adaptation_config(student: LoadedModel) -> Config:
    cfg = load_config(CONFIG_DIR / 'adapt' / 'default.py')
    recipe, model = cfg.model, copy.deepcopy(student.cfg.model)
    model.adaptation = recipe.adaptation
    preprocessor = model.data_preprocessor
    preprocessor.update(type='PastingPreProcessor', paste_prob=recipe.data_preprocessor.paste_prob)
    if model.backbone.type == 'TimmFeatures':
        model.backbone.pretrained = False
    cfg.model, cfg.test_dataloader = model, student.cfg.test_dataloader

    frames = cfg.train_dataloader.dataset.dataset
    frames.label_pipeline = [frames.label_pipeline[0], *student.steps]
    (warp,) = (step for step in frames.pipeline if step.type == 'RandomWarp')
    warp.size = tuple(preprocessor.get('size') or warp.size[::-1])[::-1]
    return cfg
