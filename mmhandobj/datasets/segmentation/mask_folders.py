"""Datasets whose masks are image files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mmengine.dataset import BaseDataset
from mmseg.registry import DATASETS

from ...io.images import IMAGE_SUFFIXES, find_files
from ...io.masks import MaskValue
from ...structures.schema import MASK_CLASSES
from ...utils.errors import InputError

HAND_METAINFO = dict(classes=MASK_CLASSES, palette=[[0, 0, 0], [0, 200, 120]])


@dataclass(frozen=True)
class Layout:
    """Where a dataset keeps its files.

    Args:
        images, masks: Folders under the root, in which `{split}` stands for the split.
        splits: For splits that share a folder: a pattern for the file names of each.
        hand_values: The mask values that mean hand, if other things are labelled too.
    """

    images: str
    masks: str
    splits: dict[str, str] = field(default_factory=dict)
    hand_values: tuple[int, ...] | None = None


LAYOUTS = dict(
    uma=Layout('{split}', '{split}annot'),
    egtea=Layout('Images', 'Masks', dict(train='')),
    gtea=Layout('Images', 'Masks', dict(train='s[134]_', test='s2_')),
    edsh=Layout('{split}/img', '{split}/mask'),
    egohos=Layout('{split}/image', '{split}/label', hand_values=(1, 2)),
)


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
    """Images with hand masks, which are image files of the same names in another folder.

    Args:
        data_root: The dataset's folder.
        split: The part to read, such as `train` or `test`.
        layout: A name in `LAYOUTS`, or the options of a `Layout`. By default images are in
            `<data_root>/<split>` and masks in `<split>annot`, as in UTG and YHG.
        hand_values: The grey levels, palette indices or (R, G, B) colours that mean hand, for
            masks with more than one label.
        **kwargs: The arguments of mmengine's `BaseDataset`, such as `pipeline`.
    """

    METAINFO = HAND_METAINFO

    def __init__(
        self,
        data_root: str,
        split: str,
        layout: str | dict = 'uma',
        hand_values: Sequence[MaskValue] | None = None,
        **kwargs: Any,
    ) -> None:
        if isinstance(layout, str) and layout not in LAYOUTS:
            raise InputError(f'layout is {layout!r}, not one of {", ".join(LAYOUTS)}')
        self.layout = LAYOUTS[layout] if isinstance(layout, str) else Layout(**layout)
        if self.layout.splits and split not in self.layout.splits:
            raise InputError(f'split is {split!r}, not one of {", ".join(self.layout.splits)}')
        self.split = split
        self.hand_values = hand_values or self.layout.hand_values
        super().__init__(data_root=data_root, **kwargs)

    def load_data_list(self) -> list[dict]:
        root, layout = Path(self.data_root).expanduser(), self.layout
        folders = (root / name.format(split=self.split) for name in (layout.images, layout.masks))
        in_split = re.compile(layout.splits.get(self.split, ''), re.IGNORECASE).match
        pairs = [pair for pair in pair_by_stem(*folders) if in_split(Path(pair['img_path']).name)]
        if not pairs:
            raise InputError(f'{root}: no image is named as those of the split {self.split!r} are')
        return [dict(pair, hand_values=self.hand_values) for pair in pairs]
