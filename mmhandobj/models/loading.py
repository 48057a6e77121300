"""A model and its test pipeline, from a checkpoint alone."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from mmengine.config import Config
from mmengine.dataset import Compose
from mmengine.device import get_device
from mmengine.model import revert_sync_batchnorm
from mmengine.registry import MODELS, DefaultScope

from ..checkpoints import load_all_weights, read_checkpoint, stored_config
from ..datasets.transforms import LoadUprightImage
from ..utils.device import checked_device
from ..utils.errors import InputError
from .box_precision import extract_rois_in_fp32
from .segmentors import HandSegmentor


@dataclass
class LoadedModel:
    """A model in evaluation mode, with its config, class names and preprocessing."""

    model: Any
    cfg: Config
    classes: tuple[str, ...]
    # The steps of the test pipeline that neither load an image nor its labels.
    steps: list[dict]
    pipeline: Compose

    @property
    def file_pipeline(self) -> Compose:
        """`pipeline`, for a sample that has an `img_path` and no image yet."""
        return Compose([LoadUprightImage(), self.pipeline])

    def pack(self, image: np.ndarray) -> dict:
        """The network's input for an (H, W, 3) uint8 BGR image."""
        return self.pipeline(dict(img=image, img_shape=image.shape[:2], ori_shape=image.shape[:2]))


def load_model(
    checkpoint: str | Path, device: str | None = None, cfg: Config | None = None
) -> LoadedModel:
    """Takes a zoo name or a checkpoint. `cfg` replaces the config stored in it."""
    stored = read_checkpoint(checkpoint)
    cfg = cfg or stored_config(stored, checkpoint)
    dataset = cfg.test_dataloader.dataset
    while 'dataset' in dataset:
        dataset = dataset.dataset
    steps = [step for step in dataset.pipeline if 'Load' not in step.type]
    with DefaultScope.overwrite_default_scope(cfg.default_scope), warnings.catch_warnings():
        warnings.simplefilter('ignore')  # mmseg's, about its own deprecations
        model, pipeline = revert_sync_batchnorm(MODELS.build(cfg.model)), Compose(steps)
    load_all_weights(model, stored)
    extract_rois_in_fp32(model)
    classes = tuple(stored['meta']['dataset_meta']['classes'])
    model.to(checked_device(device or get_device()))
    return LoadedModel(model.eval(), cfg, classes, steps, pipeline)


def load_segmentor(checkpoint: str | Path, device: str | None = None) -> LoadedModel:
    loaded = load_model(checkpoint, device)
    if not isinstance(loaded.model, HandSegmentor):
        raise InputError(f'{checkpoint}: a {type(loaded.model).__name__}, not a hand segmentor')
    return loaded
