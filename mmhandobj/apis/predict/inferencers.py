"""Masks and boxes from Python, with the conventions of mmengine's inferencers."""

import abc
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch

from ...io.frames import FrameSource, InputFrame
from ...io.images import as_bgr
from ...io.output_folder import open_run
from ...models.segmentors.hand_segmentor import with_maps
from ...utils.errors import InputError
from ...utils.progress import with_progress
from ...visualization.boxes import draw_boxes
from ..train.runs import load_config
from .files import PredictOptions, written
from .predictor import Predicted, Predictor
from .results import HandMaps, detection_record

Inputs = str | Path | np.ndarray | Iterable[str | Path | np.ndarray]


def _frames(inputs: Inputs) -> Iterator[InputFrame]:
    single = isinstance(inputs, str | Path) or (isinstance(inputs, np.ndarray) and inputs.ndim < 4)
    sources = []
    items: Any = [inputs] if single else inputs
    for position, item in enumerate(items):
        if isinstance(item, str | Path):
            sources.append(FrameSource(item))
            # Stems are unique only within one source.
            for frame in sources[-1]:
                yield frame if single else replace(frame, stem=f'{position}/{frame.stem}')
        else:
            yield InputFrame('', position, as_bgr(item), None, str(position))
    for source in sources:
        source.raise_errors()


class _Inferencer(abc.ABC):
    """
    Args:
        model: A zoo name or a checkpoint; or a config file, with `weights`.
        weights: A zoo name or a checkpoint.
        device: By default, a GPU if there is one.
    """

    ZOO: ClassVar[tuple[str, ...]]
    SEGMENTS: ClassVar[bool]

    def __init__(
        self,
        model: str | Path | None = None,
        weights: str | Path | None = None,
        device: str | None = None,
        show_progress: bool = True,
    ) -> None:
        cfg = load_config(model) if model and str(model).endswith('.py') else None
        if cfg is not None and weights is None:
            raise InputError(f'{model}: a config needs `weights`')
        self.predictor = Predictor(weights or model or self.ZOO[0], device, cfg)
        if self.predictor.segments != self.SEGMENTS:
            raise InputError(f'{weights or model}: not a model for {type(self).__name__}')
        self.model = self.predictor.model
        self.show_progress = show_progress

    @classmethod
    def list_models(cls) -> list[str]:
        return list(cls.ZOO)

    @abc.abstractmethod
    def _values(self, frame: InputFrame, sample: Any, score_thr: float) -> dict: ...

    @abc.abstractmethod
    def _picture(self, frame: InputFrame, sample: Any, score_thr: float) -> np.ndarray: ...

    def _datasample(self, frame: InputFrame, sample: Any) -> Any:
        return sample

    def _prediction(self, frame: InputFrame, sample: Any, score_thr: float) -> dict:
        place = dict(file=frame.file or None, frame=frame.index)
        return place | self._values(frame, sample, score_thr)

    def _predicted(self, inputs: Inputs, batch_size: int) -> Iterator[Predicted]:
        if isinstance(inputs, np.ndarray) and inputs.ndim < 4:  # one frame gets all the cores
            return ((frame, self.predictor([frame.image])[0]) for frame in _frames(inputs))
        return self.predictor.stream(_frames(inputs), batch_size)

    def stream(
        self, inputs: Inputs, batch_size: int = 32, pred_score_thr: float = 0.3
    ) -> Iterator[dict]:
        """Yields the predictions one by one, so that memory stays flat however long the input."""
        for frame, sample in self._predicted(inputs, batch_size):
            yield self._prediction(frame, sample, pred_score_thr)

    def __call__(
        self,
        inputs: Inputs,
        return_datasamples: bool = False,
        batch_size: int = 32,
        return_vis: bool = False,
        pred_score_thr: float = 0.3,
        out_dir: str | Path | None = None,
    ) -> dict[str, list]:
        """Returns a list of `predictions`, one a frame, and with `return_vis` of BGR overlays.

        `inputs` is an image, a video, a folder, a glob, a uint8 BGR array, or an iterable of those.
        `out_dir`, a new or empty folder, gets the files that `mmhandobj predict` writes.
        """
        predicted = self._predicted(inputs, batch_size)
        if out_dir:
            folder, options = Path(out_dir).expanduser(), PredictOptions(pred_score_thr)
            open_run(folder, dict(model=self.predictor.name, input=None), resume=False)
            lines = folder / 'predictions.jsonl'
            predicted = written(predicted, self.predictor, lines, options)
        results: dict[str, list] = dict(predictions=[], visualization=[])
        for frame, sample in with_progress(predicted) if self.show_progress else predicted:
            if return_vis:
                results['visualization'].append(self._picture(frame, sample, pred_score_thr))
            results['predictions'].append(
                self._datasample(frame, sample)
                if return_datasamples
                else self._prediction(frame, sample, pred_score_thr)
            )
        return results


class HandSegInferencer(_Inferencer):
    """A prediction has the frame's `file` and `frame`, and two maps of its size: the boolean
    `mask`, and the `uncertainty`, which is the standard deviation of the hand probability."""

    ZOO = ('hands-fast', 'hands-accurate')
    SEGMENTS = True

    def _values(self, frame: InputFrame, sample: Any, score_thr: float) -> dict:
        mask, levels = HandMaps.of(sample, frame.image.shape)
        return dict(mask=mask > 0, uncertainty=None if levels is None else levels / np.float32(510))

    def _picture(self, frame: InputFrame, sample: Any, score_thr: float) -> np.ndarray:
        return HandMaps.of(sample, frame.image.shape).draw(frame.image)

    def _datasample(self, frame: InputFrame, sample: Any) -> Any:
        if 'uncertainty' not in sample:
            return sample
        sample.set_metainfo(dict(ori_shape=frame.image.shape[:2]))
        return with_maps(sample, torch.cat([sample.seg_logits.data, sample.uncertainty.data]))


class HandObjectInferencer(_Inferencer):
    """A prediction is a line of `predictions.jsonl`: `file`, `frame`, `hands` and `objects`."""

    ZOO = ('hand-object',)
    SEGMENTS = False

    def _values(self, frame: InputFrame, sample: Any, score_thr: float) -> dict:
        return detection_record(sample.pred_instances, self.predictor.classes, score_thr)

    def _picture(self, frame: InputFrame, sample: Any, score_thr: float) -> np.ndarray:
        return draw_boxes(frame.image, sample.pred_instances, self.predictor.classes, score_thr)
