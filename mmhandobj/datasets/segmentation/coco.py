"""Hand masks from the outlines in a COCO file."""

from typing import Any

from mmengine.dataset import BaseDataset
from mmseg.registry import DATASETS

from ...io.text import folded, parsing
from ...structures.schema import CLASSES
from ...utils.errors import InputError
from ..detection.base import Frame
from ..detection.coco import HandObjectCocoDataset
from .mask_folders import HAND_METAINFO


def _data_info(frame: Frame) -> dict:
    names = [folded(box.name) for box in frame.boxes]
    if others := set(names) - set(CLASSES):
        raise ValueError(f'the category {others.pop()!r} is neither "hand" nor "object"')
    hands = [box for box, name in zip(frame.boxes, names, strict=True) if name == 'hand']
    return dict(
        img_path=frame.path,
        annotated_size=frame.size,
        outlines=[hand.segmentation for hand in hands if hand.segmentation],
        boxes_without_outline=[hand.corners for hand in hands if not hand.segmentation],
    )


@DATASETS.register_module()
class CocoMaskDataset(BaseDataset):
    """Hand masks from the `segmentation` of each `hand` in a COCO file.

    The pixels in the box of a hand that has no `segmentation` are ignored.

    Args:
        ann_file: The COCO file.
        data_prefix: `dict(img=...)`, the folder of its images.
        name_pattern: Keep only the images whose file name matches this regular expression.
        having: Keep only the images with a box that has these values, such as `dict(glove=True)`.
        bbox_format: As in `HandObjectCocoDataset`.
        **kwargs: The arguments of mmengine's `BaseDataset`, such as `data_root` and `pipeline`.
    """

    METAINFO = HAND_METAINFO

    def __init__(
        self,
        name_pattern: str = '',
        having: dict | None = None,
        bbox_format: str | None = None,
        **kwargs: Any,
    ) -> None:
        # The pixels of a crowd of hands are hand pixels too, so `iscrowd` decides nothing here.
        self.reader_options: dict[str, Any] = dict(
            name_pattern=name_pattern, having=having, bbox_format=bbox_format, crowd_masks='label'
        )
        super().__init__(**kwargs)

    def load_data_list(self) -> list[dict]:
        paths = dict(ann_file=self.ann_file, data_prefix=self.data_prefix)
        reader = HandObjectCocoDataset(**paths, **self.reader_options, lazy_init=True)
        with parsing(self.ann_file):
            infos = [_data_info(frame) for frame in reader.selected_frames()]
        has_boxes = any(info['boxes_without_outline'] for info in infos)
        if has_boxes and not any(info['outlines'] for info in infos):
            raise InputError(
                f'{self.ann_file}: no hand has a segmentation, and boxes alone cannot train a '
                'segmentor; outline the hands, or train a detector'
            )
        return infos
