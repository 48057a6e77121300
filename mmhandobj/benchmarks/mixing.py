"""The speed of `BackgroundMixUp`."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from mmdet.datasets.transforms import MixUp
from mmengine.logging import MMLogger

from ..datasets.transforms import BackgroundMixUp
from ..io.images import read_image, write_image
from ..utils.attributes import overridden
from .inputs import photo
from .timing import Comparison, median_seconds

_BACKGROUNDS = 3000
# Timed together, so that each figure includes its share of the decoding.
_MIXES_PER_ROUND = 64


def _sample(image: np.ndarray) -> dict:
    return dict(
        img=image,
        gt_bboxes=np.array([[10, 10, 90, 90]], np.float32),
        gt_bboxes_labels=np.zeros(1, np.int64),
        gt_ignore_flags=np.zeros(1, bool),
    )


def _mmdet_mixup(mix: MixUp, image: np.ndarray, other: Path) -> None:
    mix(dict(_sample(image), mix_results=[_sample(read_image(other))]))


def _our_mixes(mix: BackgroundMixUp, image: np.ndarray) -> None:
    for _ in range(_MIXES_PER_ROUND):
        mix(_sample(image))


def background_mixup() -> Iterator[Comparison]:
    """One mix at default settings, against mmdet's `MixUp` with the loading of its second image."""
    for size, background_size in [((1333, 750), (1920, 1080)), ((384, 288), (480, 320))]:
        image = photo(*size)
        # It would log its size into the table.
        with overridden([MMLogger.get_current_instance()], 'disabled', lambda _: True):
            theirs = MixUp(img_scale=size, ratio_range=(1.0, 1.0))
        with tempfile.TemporaryDirectory() as folder:
            path, list_file = Path(folder, 'background.jpg'), Path(folder, 'backgrounds.txt')
            write_image(path, photo(*background_size))
            # Each line is decoded as a background of its own, so one file can stand for all.
            list_file.write_text(f'{path.name}\n' * _BACKGROUNDS)
            their_call = partial(_mmdet_mixup, theirs, image, path)
            our_call = partial(_our_mixes, BackgroundMixUp(list_file, prob=1), image)
            peer, ours = median_seconds(their_call, our_call, rounds=15)
        work = f'BackgroundMixUp at {size[0]}x{size[1]}, {_BACKGROUNDS:,} backgrounds'
        yield Comparison(work, peer, ours / _MIXES_PER_ROUND)
