"""A trained model, applied to images."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmengine.dataset import Compose, pseudo_collate
from mmengine.device import get_device
from mmengine.model import revert_sync_batchnorm
from mmengine.registry import MODELS, DefaultScope

from ..checkpoints import load_all_weights, read_checkpoint, stored_config
from ..datasets.frames import InputFrame


class Predictor:
    """Runs a checkpoint of any segmentor, detector or teacher-student pair, with no config file."""

    def __init__(self, checkpoint: str | Path, device: str | None = None) -> None:
        stored = read_checkpoint(checkpoint)
        cfg = stored_config(stored, checkpoint)
        dataset = cfg.test_dataloader.dataset
        while 'dataset' in dataset:
            dataset = dataset.dataset
        with DefaultScope.overwrite_default_scope(cfg.default_scope):
            model = revert_sync_batchnorm(MODELS.build(cfg.model))
            self._pipeline = Compose([s for s in dataset.pipeline if 'Load' not in s.type])
        load_all_weights(model, stored)
        self.device = torch.device(device or get_device())
        self.model = model.to(self.device).eval()
        self.segments = cfg.default_scope == 'mmseg'
        self.classes: Sequence[str] = stored['meta']['dataset_meta']['classes']

    def _prepared(self, image: np.ndarray) -> dict:
        return self._pipeline(dict(img=image, img_shape=image.shape[:2], ori_shape=image.shape[:2]))

    @torch.no_grad()
    def __call__(self, images: Sequence[np.ndarray]) -> list[Any]:
        """Maps (H, W, 3) uint8 BGR images to mmseg's or mmdet's data samples."""
        # Only equal sizes share a batch: padding would make a result depend on its neighbours.
        runs = itertools.groupby(map(self._prepared, images), lambda item: item['inputs'].shape)
        return [
            sample for _, run in runs for sample in self.model.test_step(pseudo_collate([*run]))
        ]

    def stream(self, frames: Iterable[InputFrame]) -> Iterator[tuple[InputFrame, Any]]:
        """Pairs each frame with its prediction, holding one batch at a time."""
        remaining, size = iter(frames), 2 if self.device.type == 'cpu' else 16
        while batch := list(itertools.islice(remaining, size)):
            yield from zip(batch, self([frame.image for frame in batch]), strict=True)
