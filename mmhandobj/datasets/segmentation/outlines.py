"""Datasets whose hands are polygons, which `LoadHandMask` fills."""

from pathlib import Path
from typing import Any

from mmengine.dataset import BaseDataset
from mmseg.registry import DATASETS
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from ...io.images import IMAGE_SUFFIXES, find_files
from ...io.text import parsing
from ...utils.errors import InputError
from ..visor_files import hand_sides, polygons, read_visor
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
        dict(img_path=path, outlines=[[hand.astype('f') - 1] for hand in hands if hand.size])
        for path, hands in zip(images, frames, strict=True)
    ]


@DATASETS.register_module()
class EgoHandsDataset(BaseDataset):
    """EgoHands (Bambach et al. 2015): the hands of both people, to the wrist.

    Args:
        data_root: Holds a folder for each video, with its frames and `polygons.mat`.
        split: `train`, `val` or `test`.
        **kwargs: The arguments of mmengine's `BaseDataset`, such as `pipeline`.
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
    """Hand masks from VISOR, with the gloves that the hands wear.

    Args:
        ann_file: A VISOR JSON file, or a folder of them.
        data_prefix: `dict(img=...)`, a folder that holds the frames at any depth.
    """

    METAINFO = HAND_METAINFO

    def load_data_list(self) -> list[dict]:
        frames = []
        for path, entities in read_visor(self.ann_file, Path(self.data_prefix['img'])):
            with parsing(f'the annotation of {path}'):
                outlines = [polygons([entity]) for entity in entities if hand_sides(entity)]
                frames.append(dict(img_path=path, outlines=[each for each in outlines if each]))
        return frames
