"""Images with hand masks."""

from pathlib import Path
from typing import Any

from mmengine.dataset import BaseDataset
from mmseg.registry import DATASETS

from ..errors import InputError
from .image_files import IMAGE_SUFFIXES, find_files

HAND_METAINFO = dict(classes=('background', 'hand'), palette=[[0, 0, 0], [0, 200, 120]])


def _by_stem(folder: Path, kind: str) -> dict[str, str]:
    files: dict[str, str] = {}
    for path in find_files(folder, IMAGE_SUFFIXES, kind):
        stem = Path(path).relative_to(folder).with_suffix('').as_posix()
        if stem in files:
            raise InputError(f'{files[stem]} and {path}: two {kind}s with one name')
        files[stem] = path
    return files


def pair_by_stem(image_dir: Path, mask_dir: Path) -> list[dict]:
    """Pairs each image with the mask of the same relative path, whatever their formats."""
    images, masks = _by_stem(image_dir, 'image'), _by_stem(mask_dir, 'mask')
    unpaired = [path for stem, path in images.items() if stem not in masks]
    if unpaired:
        raise InputError(
            f'{unpaired[0]}: no mask of that name in {mask_dir} '
            f'({len(unpaired)} of {len(images)} images lack one)'
        )
    return [dict(img_path=path, seg_map_path=masks[stem]) for stem, path in images.items()]


@DATASETS.register_module()
class HandMaskDataset(BaseDataset):
    """Images in `<data_root>/<split>`, and masks of the same names in `<split>annot`."""

    METAINFO = HAND_METAINFO

    def __init__(self, data_root: str, split: str, **kwargs: Any) -> None:
        self.split = split
        super().__init__(data_root=data_root, **kwargs)

    def load_data_list(self) -> list[dict]:
        root = Path(self.data_root).expanduser()
        return pair_by_stem(root / self.split, root / f'{self.split}annot')
