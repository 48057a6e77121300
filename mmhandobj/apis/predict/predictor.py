"""A trained model, applied to images."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmengine.config import Config
from mmengine.dataset import pseudo_collate

from ...io.frames import InputFrame
from ...models.loading import load_model
from ...models.segmentors import HandSegmentor
from ...models.streamlining import replica, streamline
from ...utils.allocator import keep_frame_sized_blocks
from ...utils.prefetch import map_prefetched

Predicted = tuple[InputFrame, Any]
# More would only wait for the interpreter lock.
_MAX_WORKERS = 4


@torch.inference_mode()
def _run(model: Any, items: Sequence[dict]) -> list[Any]:
    # Only equal sizes share a batch: padding would make a result depend on its neighbours.
    runs = itertools.groupby(items, lambda item: item['inputs'].shape)
    return [sample for _, run in runs for sample in model.test_step(pseudo_collate([*run]))]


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
        self._idle_replicas: list[Any] = []
        keep_frame_sized_blocks()

    def _pack(self, image: np.ndarray) -> dict:
        item = self._loaded.pack(image)
        if isinstance(self.model, HandSegmentor):
            # `HandMaps` enlarges the maps later, off the thread that runs the network.
            item['data_samples'].set_metainfo(dict(ori_shape=item['inputs'].shape[1:]))
        return item

    def _with_input(self, frame: InputFrame) -> tuple[InputFrame, dict]:
        return frame, self._pack(frame.image)

    def __call__(self, images: Sequence[np.ndarray]) -> list[Any]:
        """Maps (H, W, 3) uint8 BGR images to mmseg's or mmdet's data samples.

        A hand segmentor's maps have the size of the network's input.
        """
        return _run(self.model, [*map(self._pack, images)])

    def stream(self, frames: Iterable[InputFrame], batch_size: int = 32) -> Iterator[Predicted]:
        """Pairs each frame with its prediction, reading ahead. Only a GPU takes batches."""
        if self.device.type == 'cpu':
            return self._side_by_side(frames)
        return self._batched(frames, batch_size)

    def _batched(self, frames: Iterable[InputFrame], size: int) -> Iterator[Predicted]:
        packed = map_prefetched(self._with_input, frames, _MAX_WORKERS, size)
        while batch := list(itertools.islice(packed, size)):
            batch_frames, items = zip(*batch, strict=True)
            yield from zip(batch_frames, _run(self.model, items), strict=True)

    def _side_by_side(self, frames: Iterable[InputFrame]) -> Iterator[Predicted]:
        """Gives each core a frame: the layers are too small to be shared out one by one."""
        threads = torch.get_num_threads()
        workers = min(threads, _MAX_WORKERS)

        def predict(frame: InputFrame) -> Predicted:
            if torch.get_num_threads() != threads // workers:
                torch.set_num_threads(threads // workers)  # for this thread, and any new one
            with self._replica() as model:
                return frame, _run(model, [self._pack(frame.image)])[0]

        try:
            yield from map_prefetched(predict, frames, workers, workers + 1)
        finally:
            torch.set_num_threads(threads)

    @contextmanager
    def _replica(self) -> Iterator[Any]:
        """Sampling changes a model's layers while it runs, so threads cannot share them."""
        try:
            model = self._idle_replicas.pop()
        except IndexError:
            model = replica(self.model)
        yield model
        self._idle_replicas.append(model)
