"""Masks and boxes from Python, with the conventions of mmengine's inferencers."""

import abc
import itertools
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch

from ...engine.predictor import Predictor, ResultAndSample
from ...io.frames import FrameSource, checked_orientation, raise_unreadable
from ...io.orientation import Orientation
from ...io.output_folder import open_run
from ...io.pixels import as_bgr
from ...models.segmentors.hand_segmentor import with_maps
from ...structures.frame import Frame
from ...structures.frame_result import FrameResult
from ...structures.hand_maps import LEVELS_PER_DEVIATION
from ...utils.errors import InputError
from ...utils.progress import with_progress
from ...visualization.results import draw_result
from ..run_settings import model_settings
from ..train.runs import load_config
from .records import detection_record, frame_record
from .writers import PredictOptions, write_results

Inputs = str | Path | np.ndarray | Iterable[str | Path | np.ndarray]


def _is_one_input(inputs: Any) -> bool:
    if isinstance(inputs, np.ndarray):
        return inputs.ndim < 4
    return isinstance(inputs, str | bytes | os.PathLike | torch.Tensor) or not isinstance(
        inputs, Iterable
    )


def _frames(inputs: Inputs, orientation: Orientation, errors: list[str]) -> Iterator[Frame]:
    """Yields the frames. What cannot be read is added to `errors`."""
    single = _is_one_input(inputs)
    items: Any = [inputs] if single else inputs
    for position, item in enumerate(items):
        if not isinstance(item, str | os.PathLike):
            yield Frame('', position, orientation.apply(as_bgr(item)), None, str(position))
            continue
        source = FrameSource(Path(item), rotate=orientation.degrees, mirror=orientation.mirror)
        for frame in source:
            # Stems are unique only within one source.
            yield frame if single else replace(frame, stem=f'{position}/{frame.stem}')
        errors += source.errors


def _check_settings(batch_size: Any, score_thr: Any) -> None:
    if not isinstance(batch_size, Integral) or int(batch_size) < 1:
        raise InputError(f'batch_size is a whole number of 1 or more, not {batch_size!r}')
    if not isinstance(score_thr, Real) or not 0 <= float(score_thr) <= 1:
        raise InputError(f'pred_score_thr is a number from 0 to 1, not {score_thr!r}')


class _Inferencer(abc.ABC):
    """Runs a model on images, videos and arrays. Several threads may call one at once.

    Args:
        model: A zoo name or a checkpoint; or a config file, with `weights`.
        weights: A zoo name or a checkpoint.
        device: By default, a GPU if there is one.
    """

    ZOO: ClassVar[tuple[str, ...]]
    KIND: ClassVar[str]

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
        if self.predictor.kind != self.KIND:
            raise InputError(f'{weights or model}: not a model for {type(self).__name__}')
        self.model = self.predictor.model
        self.show_progress = show_progress

    @classmethod
    def list_models(cls) -> list[str]:
        return list(cls.ZOO)

    @abc.abstractmethod
    def _as_dict(self, result: FrameResult) -> dict:
        """The prediction that users get."""

    def _full_size_sample(self, frame: Frame, sample: Any) -> Any:
        return sample

    def _run(
        self, inputs: Inputs, frames: Iterator[Frame], batch_size: int, score_thr: float
    ) -> Iterator[ResultAndSample]:
        _check_settings(batch_size, score_thr)
        if isinstance(inputs, np.ndarray) and inputs.ndim < 4:  # one frame gets all the cores
            yield self.predictor.predict_with_sample(next(frames), score_thr)
        else:
            yield from self.predictor.stream_with_samples(frames, score_thr, batch_size)

    def stream(
        self,
        inputs: Inputs,
        batch_size: int = 32,
        pred_score_thr: float = 0.3,
        rotate: int = 0,
        mirror: bool = False,
    ) -> Iterator[dict]:
        """Yields the predictions one by one, so that memory stays flat however long the input."""
        errors: list[str] = []
        frames = _frames(inputs, checked_orientation(rotate, mirror), errors)
        for result, _ in self._run(inputs, frames, batch_size, pred_score_thr):
            yield self._as_dict(result)
        raise_unreadable(errors)

    def __call__(
        self,
        inputs: Inputs,
        return_datasamples: bool = False,
        batch_size: int = 32,
        return_vis: bool = False,
        pred_score_thr: float = 0.3,
        out_dir: str | Path | None = None,
        rotate: int = 0,
        mirror: bool = False,
    ) -> dict[str, list]:
        """Returns a list of `predictions`, one a frame, and with `return_vis` of BGR overlays.

        `inputs` is an image, a video, a folder, a glob, a uint8 BGR array, or an iterable of those.
        `out_dir`, a new or empty folder, gets the files that `mmhandobj predict` writes.
        `rotate` turns each frame clockwise by that many degrees, and `mirror` then flips it.
        """
        predictions, overlays, errors = [], [], list[str]()
        frames = _frames(inputs, checked_orientation(rotate, mirror), errors)

        def collect_predictions() -> Iterator[FrameResult]:
            for result, sample in self._run(inputs, frames, batch_size, pred_score_thr):
                predictions.append(
                    self._full_size_sample(result.frame, sample)
                    if return_datasamples
                    else self._as_dict(result)
                )
                yield result

        results = collect_predictions()
        if out_dir:
            results = self._saved(results, Path(out_dir).expanduser())
        for result in with_progress(results) if self.show_progress else results:
            if return_vis:
                overlays.append(draw_result(result))
        raise_unreadable(errors)
        return dict(predictions=predictions, visualization=overlays)

    def _saved(self, results: Iterator[FrameResult], out: Path) -> Iterator[FrameResult]:
        if (first := next(results, None)) is None:  # a mistaken call leaves `out` as it was
            return
        with open_run(out, dict(model_settings(self.predictor.name), input=None), resume=False):
            results = itertools.chain([first], results)
            yield from write_results(results, out / 'predictions.jsonl', PredictOptions())


class HandSegInferencer(_Inferencer):
    """Segments hands.

    A prediction has the frame's `file`, `frame` and `time`, and two maps of its size: the boolean
    `mask`, and the `uncertainty`, which is the standard deviation of the hand probability.
    """

    ZOO = ('hands-fast', 'hands-accurate')
    KIND = 'segmentor'

    def _as_dict(self, result: FrameResult) -> dict:
        assert result.maps is not None
        mask, levels = result.maps
        deviation = None if levels is None else levels / np.float32(LEVELS_PER_DEVIATION)
        return dict(frame_record(result.frame), mask=mask > 0, uncertainty=deviation)

    def _full_size_sample(self, frame: Frame, sample: Any) -> Any:
        if 'uncertainty' not in sample:
            return sample
        sample.set_metainfo(dict(ori_shape=frame.image.shape[:2]))
        return with_maps(sample, torch.cat([sample.seg_logits.data, sample.uncertainty.data]))


class HandObjectInferencer(_Inferencer):
    """A prediction is a line of `predictions.jsonl`, with its `hands` and `objects`."""

    ZOO = ('hand-object', 'hand-object-fast')
    KIND = 'detector'

    def _as_dict(self, result: FrameResult) -> dict:
        return detection_record(result)
