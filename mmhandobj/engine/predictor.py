"""A trained model, applied to images."""

import itertools
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from mmengine.config import Config
from mmengine.dataset import pseudo_collate

from ..models.loading import load_model
from ..models.roi_heads.attribute_head import HandAttributeHead
from ..models.segmentors import HandSegmentor
from ..models.streamlining import replica, streamline
from ..structures.data_samples import to_frame_result
from ..structures.frame import Frame
from ..structures.frame_result import FrameResult
from ..utils.allocator import keep_frame_sized_blocks
from ..utils.prefetch import map_ahead, map_prefetched

# A result, and the mmseg or mmdet data sample that it was made from.
ResultAndSample = tuple[FrameResult, Any]
# More threads would only wait for Python's global interpreter lock.
_MAX_WORKERS = 4
# Building a model switches mmengine's default scope, which all threads share.
_BUILDING = threading.Lock()


class Predictor:
    """Maps frames to results, with any segmentor, detector or teacher-student pair.

    Several threads may use one predictor at once.

    Args:
        checkpoint: A zoo name or a checkpoint.
        device: By default, a GPU if there is one.
        cfg: Replaces the config that is stored in the checkpoint.
    """

    def __init__(
        self, checkpoint: str | Path, device: str | None = None, cfg: Config | None = None
    ) -> None:
        with _BUILDING:
            self._loaded = load_model(checkpoint, device, cfg)
        self.model, self.classes = streamline(self._loaded.model), self._loaded.classes
        self.name = str(checkpoint)
        self.device = next(self.model.parameters()).device
        self._idle_replicas: list[Any] = []
        keep_frame_sized_blocks()

    @property
    def kind(self) -> Literal['segmentor', 'detector']:
        return 'segmentor' if self._loaded.cfg.default_scope == 'mmseg' else 'detector'

    @property
    def foreground_classes(self) -> tuple[str, ...]:
        """The classes, without a segmentor's first one, which is the background."""
        return self.classes[1:] if self.kind == 'segmentor' else self.classes

    @property
    def learned(self) -> set[str]:
        """Which of the hands' `sides`, `contacts` and `links` the model was trained on."""
        model = getattr(self.model, 'predicting_model', self.model)
        sides = contacts = links = False
        if hasattr(model, 'learned'):
            sides, contacts, links = (
                model.learned.sides,
                model.learned.contacts,
                model.learned.links,
            )
        for head in model.modules():
            if isinstance(head, HandAttributeHead):
                sides, contacts, _, links = head.learned.tolist()
        return set(itertools.compress(('sides', 'contacts', 'links'), (sides, contacts, links)))

    def _pack(self, image: np.ndarray) -> dict:
        item = self._loaded.pack(image)
        if isinstance(self.model, HandSegmentor):
            # Keeps the maps at the network's size. `HandMaps` enlarges them faster, in 8 bits.
            item['data_samples'].set_metainfo(dict(ori_shape=item['inputs'].shape[1:]))
        return item

    def _convert(self, frame: Frame, sample: Any, score_thr: float) -> ResultAndSample:
        return to_frame_result(frame, sample, self.classes, score_thr), sample

    def data_samples(self, images: Sequence[np.ndarray]) -> list[Any]:
        """Maps (H, W, 3) uint8 BGR images to mmseg's or mmdet's data samples.

        A hand segmentor's maps have the size of the network's input.
        """
        return self._forward([*map(self._pack, images)])

    def predict_with_sample(self, frame: Frame, score_thr: float) -> ResultAndSample:
        """Runs one frame on the calling thread, with all the cores."""
        return self._convert(frame, self.data_samples([frame.image])[0], score_thr)

    def stream(
        self, frames: Iterable[Frame], score_thr: float = 0.3, batch_size: int = 32
    ) -> Iterator[FrameResult]:
        """Yields each frame's result in order, reading a few frames ahead.

        Boxes that score under `score_thr` are dropped. Only a GPU uses `batch_size`.
        """
        return (result for result, _ in self.stream_with_samples(frames, score_thr, batch_size))

    def stream_with_samples(
        self, frames: Iterable[Frame], score_thr: float, batch_size: int
    ) -> Iterator[ResultAndSample]:
        """As `stream`, with the data sample beside each result."""
        if self.device.type == 'cpu':
            return self._stream_on_threads(frames, score_thr)
        return self._stream_in_batches(frames, score_thr, batch_size)

    def _stream_in_batches(
        self, frames: Iterable[Frame], score_thr: float, size: int
    ) -> Iterator[ResultAndSample]:
        """Threads prepare the next batch and convert the last one while the GPU runs."""

        def frames_and_samples() -> Iterator[tuple[Frame, Any]]:
            packed = map_prefetched(lambda f: (f, self._pack(f.image)), frames, _MAX_WORKERS, size)
            while batch := list(itertools.islice(packed, size)):
                batch_frames, items = zip(*batch, strict=True)
                yield from zip(batch_frames, self._forward(items), strict=True)

        def convert(pair: tuple[Frame, Any]) -> ResultAndSample:
            return self._convert(*pair, score_thr)

        return map_ahead(convert, frames_and_samples(), _MAX_WORKERS, size - 1)

    def _stream_on_threads(
        self, frames: Iterable[Frame], score_thr: float
    ) -> Iterator[ResultAndSample]:
        """Gives each core its own frame, as the layers are too small to split across cores."""
        threads = torch.get_num_threads()
        workers = min(threads, _MAX_WORKERS)

        def predict(frame: Frame) -> ResultAndSample:
            if torch.get_num_threads() != threads // workers:
                torch.set_num_threads(threads // workers)  # for this thread, and any new one
            return self.predict_with_sample(frame, score_thr)

        try:
            yield from map_prefetched(predict, frames, workers, workers + 1)
        finally:
            torch.set_num_threads(threads)

    @torch.inference_mode()
    def _forward(self, items: Sequence[dict]) -> list[Any]:
        """Runs a copy of the model that no other thread has, as dropout sampling changes layers."""
        try:
            model = self._idle_replicas.pop()
        except IndexError:
            model = replica(self.model)
        # Only equal sizes share a batch: padding would make a result depend on its neighbours.
        runs = itertools.groupby(items, lambda item: item['inputs'].shape)
        samples = [each for _, run in runs for each in model.test_step(pseudo_collate([*run]))]
        self._idle_replicas.append(model)
        return samples
