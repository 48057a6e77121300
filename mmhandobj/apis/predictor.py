"""A trained model, applied to images."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmengine.config import Config
from mmengine.dataset import pseudo_collate

from ..datasets.frames import InputFrame
from ..models.loading import load_model, streamline
from ..models.segmentors import HandSegmentor
from .overlap import prefetched


class Predictor:
    """Runs a zoo model, or a checkpoint of any segmentor, detector or teacher-student pair."""

    def __init__(
        self, checkpoint: str | Path, device: str | None = None, cfg: Config | None = None
    ) -> None:
        self._loaded = load_model(checkpoint, device, cfg)
        self.model, self.classes = streamline(self._loaded.model), self._loaded.classes
        self.name = str(checkpoint)
        self.device = next(self.model.parameters()).device
        self.segments = self._loaded.cfg.default_scope == 'mmseg'

    def _pack(self, image: np.ndarray) -> dict:
        item = self._loaded.pack(image)
        if isinstance(self.model, HandSegmentor):
            # `HandMaps` enlarges the maps later, off the thread that runs the network.
            item['data_samples'].set_metainfo(dict(ori_shape=item['inputs'].shape[1:]))
        return item

    def _with_input(self, frame: InputFrame) -> tuple[InputFrame, dict]:
        return frame, self._pack(frame.image)

    @torch.inference_mode()
    def _run(self, items: Sequence[dict]) -> list[Any]:
        # Only equal sizes share a batch: padding would make a result depend on its neighbours.
        runs = itertools.groupby(items, lambda item: item['inputs'].shape)
        return [
            sample for _, run in runs for sample in self.model.test_step(pseudo_collate([*run]))
        ]

    def __call__(self, images: Sequence[np.ndarray]) -> list[Any]:
        """Maps (H, W, 3) uint8 BGR images to mmseg's or mmdet's data samples.

        A hand segmentor's maps have the size of the network's input.
        """
        return self._run([*map(self._pack, images)])

    def stream(
        self, frames: Iterable[InputFrame], batch_size: int | None = None
    ) -> Iterator[tuple[InputFrame, Any]]:
        """Pairs each frame with its prediction, reading a batch ahead."""
        size = batch_size or (1 if self.device.type == 'cpu' else 32)
        packed: Iterator[tuple[InputFrame, dict]]
        if self.device.type == 'cpu':
            # Packing uses torch, and a second thread that does so slows every operation here.
            packed = map(self._with_input, prefetched(frames, max(size, 4)))
        else:
            packed = prefetched(map(self._with_input, frames), size)
        while batch := list(itertools.islice(packed, size)):
            batch_frames, items = zip(*batch, strict=True)
            yield from zip(batch_frames, self._run(items), strict=True)
