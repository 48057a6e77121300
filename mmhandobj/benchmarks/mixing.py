import io
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
from mmdet.datasets.transforms import MixUp

from ..datasets.transforms import BackgroundMixUp
from ..io.images import read_image, write_image
from .inputs import photo
from .timing import Comparison, median_seconds


def _sample(image: np.ndarray) -> dict:
    return dict(
        img=image,
        gt_bboxes=np.array([[10, 10, 90, 90]], np.float32),
        gt_bboxes_labels=np.zeros(1, np.int64),
        gt_ignore_flags=np.zeros(1, bool),
    )


def _mmdet_mixup(mix: MixUp, image: np.ndarray, other: Path) -> None:
    mix(dict(_sample(image), mix_results=[_sample(read_image(other))]))


def background_mixup() -> Iterator[Comparison]:
    """Against mmdet's `MixUp`, with the loading of its second image."""
    for size, background_size in [((1333, 750), (1920, 1080)), ((384, 288), (480, 320))]:
        image = photo(*size)
        with redirect_stdout(io.StringIO()):  # it logs its size
            theirs = MixUp(img_scale=size, ratio_range=(1.0, 1.0))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, 'background.jpg')
            write_image(path, photo(*background_size))
            mixes = (BackgroundMixUp(folder, prob=1, cache_mb=cache_mb) for cache_mb in (256, 0))
            calls = (partial(mix.transform, _sample(image)) for mix in mixes)
            their_call = partial(_mmdet_mixup, theirs, image, path)
            peer, *times = median_seconds(their_call, *calls, rounds=50)
        for state, ours in zip(('cached', 'uncached'), times, strict=True):
            yield Comparison(f'BackgroundMixUp at {size[0]}x{size[1]}, {state}', peer, ours)
