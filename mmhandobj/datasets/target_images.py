"""The unlabelled images of a target domain."""

import copy
from pathlib import Path
from typing import Any

from mmengine.dataset import BaseDataset, Compose
from mmseg.registry import DATASETS

from .hand_masks import HAND_METAINFO
from .image_files import list_images


@DATASETS.register_module()
class TargetImageDataset(BaseDataset):
    """A plain folder of images, whose labels `UMAHook` writes anew each round.

    Args:
        images: A folder, searched with its sub-folders, or a text file that lists images.
        pipeline: The training view. `LoadPseudoLabel` reads the current label.
        label_pipeline: The view that is labelled, without augmentation.
    """

    METAINFO = HAND_METAINFO

    def __init__(self, images: str, label_pipeline: list[dict], **kwargs: Any) -> None:
        self.images = images
        self.label_pipeline = Compose(label_pipeline)
        self.label_dir: Path | None = None
        super().__init__(**kwargs)

    def load_data_list(self) -> list[dict]:
        return [dict(img_path=path) for path in list_images(self.images)]

    def get_data_info(self, idx: int) -> dict:
        info = super().get_data_info(idx)
        if self.label_dir is not None:
            info['seg_map_path'] = str(self.label_dir / f'{info["sample_idx"]:07d}.png')
        return info

    def labelling_view(self) -> 'TargetImageDataset':
        view = copy.copy(self)
        view.pipeline = self.label_pipeline
        return view
