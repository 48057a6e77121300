import copy
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from mmengine.device import get_device
from mmengine.registry import MODELS, DefaultScope
from torch import Tensor

from ..apis import HandSegInferencer, load_config
from ..apis.predict import PredictOptions, predict
from ..datasets.frames import FrameSource
from ..models.loading import streamline
from ..models.segmentors import BayesianSegmentor
from .inputs import panning_video, photo
from .timing import Comparison, median_seconds

_VIDEO_FRAMES = 150


@torch.no_grad()
def authors_estimate(model: BayesianSegmentor, image: Tensor) -> tuple[Tensor, Tensor]:
    """The UMA authors' procedure: T passes in fp32 and training mode, one by one."""
    passes = [
        model.hand_logits(model.train()(image), image.shape[2:]) for _ in range(model.samples)
    ]
    return torch.std_mean(torch.stack(passes).sigmoid(), dim=0)


def _video_seconds(inferencer: HandSegInferencer) -> float:
    with tempfile.TemporaryDirectory() as folder:
        video = panning_video(Path(folder), (1280, 720), _VIDEO_FRAMES)

        def run() -> None:
            out = Path(tempfile.mkdtemp(dir=folder))
            predict(FrameSource(video), inferencer.predictor, out, PredictOptions(draw=False))

        seconds = median_seconds(run, 1)
    return seconds / _VIDEO_FRAMES


def segmentation() -> Iterator[Comparison]:
    """All against the authors' procedure on their RefineNet-101 at 256x256."""
    with DefaultScope.overwrite_default_scope('mmseg'), warnings.catch_warnings():
        warnings.simplefilter('ignore')
        cfg = load_config('configs/_base_/models/refinenet_r101_released.py')
        theirs = MODELS.build(cfg.model).to(get_device())
    ours, image = streamline(copy.deepcopy(theirs)), torch.randn(1, 3, 256, 256).to(get_device())
    peer = median_seconds(partial(authors_estimate, theirs, image), 3)
    batch = image.expand(1 if image.is_cpu else 16, -1, -1, -1)
    seconds = median_seconds(partial(ours.estimate, batch), 3) / len(batch)
    yield Comparison('RefineNet-101 at 256x256, T = 10', peer, seconds)

    frames = [photo(480, 360)] * 32
    for name in HandSegInferencer.list_models():
        inferencer = HandSegInferencer(name, show_progress=False)
        seconds = median_seconds(partial(inferencer, frames), 3) / len(frames)
        yield Comparison(
            f'`{name}`, a 480x360 array to mask and uncertainty, T = 10', peer, seconds
        )
        if name == 'hands-fast':
            work = f'`{name}`, a frame of 720p video to two PNG files'
            yield Comparison(work, peer, _video_seconds(inferencer))
