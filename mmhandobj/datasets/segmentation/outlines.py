"""Datasets whose hands are polygons, which `LoadHandMask` fills."""

from pathlib import Path
from typing import Any

import numpy as np
from mmengine.dataset import BaseDataset
from mmseg.registry import DATASETS
from pycocotools import mask as coco_mask
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from ...io.images import IMAGE_SUFFIXES, find_files
from ...io.text import parsing
from ...structures.schema import CLASSES
from ...utils.errors import InputError
from ..detection.base import Frame
from ..detection.coco import HandObjectCocoDataset
from ..visor_files import hand_parts, polygons, read_visor
from .mask_folders import HAND_METAINFO

# The main split of Bambach et al. The other 36 videos train.
_EGOHANDS_HELD_OUT = dict(
    val='CARDS_LIVINGROOM_S_H CHESS_COURTYARD_H_S JENGA_COURTYARD_T_S PUZZLE_OFFICE_S_T',
    test='CARDS_COURTYARD_B_T CARDS_OFFICE_S_B CHESS_COURTYARD_B_T CHESS_LIVINGROOM_T_H '
    'JENGA_LIVINGROOM_S_T JENGA_OFFICE_H_T PUZZLE_COURTYARD_H_T PUZZLE_LIVINGROOM_T_B',
)
_EGOHANDS_SPLITS = {
    video: split for split, videos in _EGOHANDS_HELD_OUT.items() for video in videos.split()
}


def _read_egohands_video(file: Path) -> list[dict]:
    images = find_files(file.parent, IMAGE_SUFFIXES, 'image')
    try:
        with parsing(file):
            (frames,) = loadmat(file)['polygons']
    except (MatReadError, OSError) as error:
        raise InputError(f'{file}: not a readable MATLAB file ({error})') from None
    if len(frames) != len(images):
        raise InputError(f'{file}: it has {len(frames)} frames, but its folder {len(images)}')
    # MATLAB counts pixels from 1.
    return [
        dict(img_path=path, outlines=[hand.astype('f') - 1 for hand in hands if hand.size])
        for path, hands in zip(images, frames, strict=True)
    ]


@DATASETS.register_module()
class EgoHandsDataset(BaseDataset):
    """EgoHands (Bambach et al. 2015): the hands of both people, to the wrist.

    Args:
        data_root: Holds a folder for each video, with its frames and `polygons.mat`.
        split: `train`, `val` or `test`.
    """

    METAINFO = HAND_METAINFO

    def __init__(self, data_root: str, split: str, **kwargs: Any) -> None:
        self.split = split
        super().__init__(data_root=data_root, **kwargs)

    def load_data_list(self) -> list[dict]:
        found = find_files(Path(self.data_root).expanduser(), ('polygons.mat',), 'annotation')
        files = [
            file
            for file in map(Path, found)
            if _EGOHANDS_SPLITS.get(file.parent.name.upper(), 'train') == self.split
        ]
        if not files:
            raise InputError(f'{self.data_root}: no video of the split {self.split!r}')
        return [frame for file in files for frame in _read_egohands_video(file)]


@DATASETS.register_module()
class VisorMaskDataset(BaseDataset):
    """`ann_file` is a VISOR JSON file or a folder of them; `data_prefix.img` holds the frames."""

    METAINFO = HAND_METAINFO

    def load_data_list(self) -> list[dict]:
        frames = []
        for path, entities in read_visor(self.ann_file, Path(self.data_prefix['img'])):
            with parsing(f'the annotation of {path}'):
                parts = [part for hand in hand_parts(entities).values() for part in hand]
                frames.append(dict(img_path=path, outlines=polygons(parts)))
        return frames


def _compressed(code: dict) -> dict:
    size = [int(side) for side in code['size']]
    if isinstance(code['counts'], str):
        return dict(size=size, counts=code['counts'])
    return coco_mask.frPyObjects(dict(size=size, counts=[*map(int, code['counts'])]), *size)


@DATASETS.register_module()
class CocoMaskDataset(BaseDataset):
    """The `segmentation` of each `hand` in the COCO `ann_file`; images are in `data_prefix.img`."""

    METAINFO = HAND_METAINFO

    def _frame(self, frame: Frame) -> dict:
        names = [str(box.name).strip().casefold() for box in frame.boxes]
        if others := set(names) - set(CLASSES):
            raise ValueError(f'the category {others.pop()!r} is neither "hand" nor "object"')
        shapes = [b.segmentation for b, n in zip(frame.boxes, names, strict=True) if n == 'hand']
        if not all(shapes):
            raise ValueError(f'a hand in {frame.path} has a box but no segmentation')
        parts = (part for shape in shapes if isinstance(shape, list) for part in shape)
        return dict(
            img_path=frame.path,
            annotated_size=frame.size,
            outlines=[np.array(part, np.float32).reshape(-1, 2) for part in parts],
            run_lengths=[_compressed(shape) for shape in shapes if isinstance(shape, dict)],
        )

    def load_data_list(self) -> list[dict]:
        paths = dict(ann_file=self.ann_file, data_prefix=self.data_prefix)
        frames = HandObjectCocoDataset(**paths, lazy_init=True).read_frames()
        with parsing(self.ann_file):
            return [self._frame(frame) for frame in frames]
