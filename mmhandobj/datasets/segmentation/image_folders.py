"""Datasets of images without label files."""

import copy
from pathlib import Path
from typing import Any

from mmengine.dataset import BaseDataset, Compose
from mmseg.registry import DATASETS

from ...io.images import list_images
from ..wrappers import unwrapped_datasets
from .mask_folders import HAND_METAINFO


@DATASETS.register_module()
class HandFreeDataset(BaseDataset):
    """Images that show no hand, for which `LoadHandMask` gives an empty mask.

    Args:
        images: A folder, searched with its sub-folders, or a text file that lists images.
    """

    METAINFO = HAND_METAINFO

    def __init__(self, images: str, **kwargs: Any) -> None:
        self.images = images
        super().__init__(**kwargs)

    def load_data_list(self) -> list[dict]:
        return [dict(img_path=path, outlines=[]) for path in list_images(self.images)]


def _frames(source: str | dict) -> list[dict]:
    if not isinstance(source, dict):
        return [dict(img_path=path) for path in list_images(source)]
    options = dict(source)
    margin, dataset = options.pop('box_margin', None), DATASETS.build(options)
    frames = []
    for info in map(dataset.get_data_info, range(len(dataset))):
        frames.append(dict(img_path=info['img_path']))
        if margin is not None:
            hands = [each['bbox'] for each in info['instances'] if each['bbox_label'] == 0]
            frames[-1].update(hand_boxes=hands, box_margin=margin)
    return frames


@DATASETS.register_module()
class TargetImageDataset(BaseDataset):
    """The unlabelled images of a target domain, whose labels `UMAHook` writes.

    Args:
        images: As for `HandFreeDataset`, or a dataset whose images alone are used, or a list of
            such sources. If a detection dataset is given a `box_margin`, all is background that
            lies further from its hand boxes than this share of their longer side.
        pipeline: The training view. `LoadPseudoLabel` reads the current label.
        label_pipeline: The view that is labelled, without augmentation.
    """

    METAINFO = HAND_METAINFO

    def __init__(
        self, images: str | dict | list, label_pipeline: list[dict], **kwargs: Any
    ) -> None:
        self.sources = images if isinstance(images, list | tuple) else [images]
        self.label_pipeline = Compose(label_pipeline)
        self.label_dir: Path | None = None
        super().__init__(**kwargs)

    def load_data_list(self) -> list[dict]:
        return [dict(frame, is_target=True) for source in self.sources for frame in _frames(source)]

    def get_data_info(self, idx: int) -> dict:
        info = super().get_data_info(idx)
        if self.label_dir is not None:
            info['seg_map_path'] = str(self.label_dir / f'{info["sample_idx"]:07d}.png')
        return info

    def labelling_view(self, pipeline: Compose | None = None) -> 'TargetImageDataset':
        view = copy.copy(self)
        view.pipeline = pipeline or self.label_pipeline
        return view


def target_datasets(dataset: Any) -> list[TargetImageDataset]:
    """The `TargetImageDataset`s that `dataset` is or wraps."""
    return [part for part in unwrapped_datasets(dataset) if isinstance(part, TargetImageDataset)]
