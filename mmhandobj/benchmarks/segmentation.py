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
from ..apis.predict.run import predict
from ..apis.predict.writers import PredictOptions
from ..io.frames import FrameSource
from ..models.segmentors import BayesianSegmentor
from ..models.streamlining import streamline
from .inputs import panning_video, photo
from .timing import Comparison, median_seconds

_ARRAYS, _VIDEO_FRAMES = 64, 150


@torch.no_grad()
def authors_estimate(model: BayesianSegmentor, image: Tensor) -> tuple[Tensor, Tensor]:
    """The UMA authors' procedure: T passes in fp32 and training mode, one by one."""
    passes = [
        model.hand_logits(model.train()(image), image.shape[2:]) for _ in range(model.samples)
    ]
    return torch.std_mean(torch.stack(passes).sigmoid(), dim=0)


def _predict_video(inferencer: HandSegInferencer, video: Path) -> None:
    out = Path(tempfile.mkdtemp(dir=video.parent))
    predict(FrameSource(video), inferencer.predictor, out, PredictOptions(draw=False))


def segmentation() -> Iterator[Comparison]:
    """All against the authors' procedure on their RefineNet-101 at 256x256."""
    with DefaultScope.overwrite_default_scope('mmseg'), warnings.catch_warnings():
        warnings.simplefilter('ignore')
        cfg = load_config('configs/_base_/models/refinenet_r101_released.py')
        theirs = MODELS.build(cfg.model).to(get_device())
    ours, image = streamline(copy.deepcopy(theirs)), torch.randn(1, 3, 256, 256).to(get_device())
    batch = image.expand(1 if image.is_cpu else 16, -1, -1, -1)
    fast, accurate = (HandSegInferencer(n, show_progress=False) for n in HandSegInferencer.ZOO)
    frame, from_array = photo(480, 360), 'a 480x360 array to mask and uncertainty, T = 10'
    frame_counts = {
        'RefineNet-101 at 256x256, T = 10': len(batch),
        f'`hands-fast`, {from_array}': _ARRAYS,
        f'`hands-accurate`, {from_array}': _ARRAYS,
        '`hands-fast`, a frame of 720p video to two PNG files': _VIDEO_FRAMES,
    }
    with tempfile.TemporaryDirectory() as folder:
        peer, *times = median_seconds(
            partial(authors_estimate, theirs, image),
            partial(ours.estimate, batch),
            partial(fast, [frame] * _ARRAYS),
            partial(accurate, [frame] * _ARRAYS),
            partial(_predict_video, fast, panning_video(Path(folder), (1280, 720), _VIDEO_FRAMES)),
            rounds=5,
        )
    for (work, count), seconds in zip(frame_counts.items(), times, strict=True):
        yield Comparison(work, peer, seconds / count)
