"""Pictures of what a training pipeline yields."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from mmengine.config import Config
from mmengine.registry import DATASETS, DefaultScope
from mmengine.runner import set_random_seed
from torch import Tensor

from ...datasets.segmentation import target_datasets
from ...engine.safe_runner import with_safe_types
from ...io.images import write_image
from ...structures.data_samples import to_hands_and_objects
from ...utils.errors import InputError
from ...visualization.boxes import draw_boxes
from ...visualization.layout import grid, put_label
from ...visualization.masks import draw_mask
from .runs import naming_typos


def _views(item: dict) -> Iterator[tuple[str, Tensor, Any]]:
    """The name, image and data sample of each `MultiBranch` view, or of the only one."""
    inputs, samples = item['inputs'], item['data_samples']
    if isinstance(inputs, Tensor):
        yield '', inputs, samples
    else:
        yield from ((name, x, samples[name]) for name, x in inputs.items() if x is not None)


def _picture_of_sample(item: dict, classes: list[str]) -> np.ndarray:
    panels = []
    for branch, inputs, sample in _views(item):
        picture = np.ascontiguousarray(inputs.permute(1, 2, 0).clamp(0, 255).byte())
        if 'gt_instances' in sample:
            hands, objects = to_hands_and_objects(sample.gt_instances, classes)
            picture = draw_boxes(picture, hands, objects, show_scores=False)
        elif 'gt_sem_seg' in sample:
            picture = draw_mask(picture, sample.gt_sem_seg.data[0].numpy() == 1)
        panels.append(put_label(picture, branch) if branch else picture)
    return grid(panels, len(panels))


def browse(cfg: Config, out: Path, count: int) -> list[Path]:
    """Draws `count` random samples of the training set, from each of its parts in turn."""
    set_random_seed(cfg.get('randomness', {}).get('seed', 0))
    with DefaultScope.overwrite_default_scope(cfg.default_scope), naming_typos(cfg):
        dataset = DATASETS.build(with_safe_types(cfg.train_dataloader.dataset))
    if target_datasets(dataset):
        raise InputError('pseudo-labels exist only while UMA runs; browse the source config')
    parts = getattr(dataset, 'datasets', [dataset])
    paths = [out / f'sample_{number:03d}.jpg' for number in range(count)]
    for number, path in enumerate(paths):
        part = parts[number % len(parts)]
        write_image(
            path, _picture_of_sample(part[np.random.randint(len(part))], part.metainfo['classes'])
        )
    return paths
