"""The boxes and frames that each detection format is read into, and their checks."""

import abc
import math
import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from mmdet.datasets import BaseDetDataset
from mmdet.evaluation.functional import bbox_overlaps

from ...io.text import folded
from ...structures.schema import CLASSES, CONTACTS, NO_CONTACT, SIDES, UNKNOWN
from ...utils.errors import InputError
from ..splitting import choose_labelled
from ..transforms.compatibility import check_hand_pipeline


@dataclass
class Box:
    """One annotation. `corners` is (x1, y1, x2, y2) in pixels; None means unknown."""

    name: str
    corners: Sequence[float]
    id: Hashable = None
    ignore: bool = False
    side: str | None = None
    contact: str | None = None
    object_id: Hashable = None
    wearer: bool | None = None
    glove: bool | None = None
    # As `coco_masks.parse_segmentation` gives it.
    segmentation: Any = None

    def __post_init__(self) -> None:
        x1, y1, x2, y2 = self.corners
        if x1 < x2 <= 2 and y1 < y2 <= 2 and x1 >= -1 and any(value % 1 for value in self.corners):
            raise ValueError(
                'the box lies within two pixels of the origin, so its coordinates seem to be '
                "normalised; multiply them by the image's width and height"
            )


@dataclass
class Frame:
    """One image. `size` is the (width, height) that its annotation states, if it does."""

    path: str
    boxes: list[Box] = field(default_factory=list)
    size: tuple[int, int] | None = None
    id: Hashable = None


def box_iou(first: Sequence[float], second: Sequence[float]) -> float:
    """The intersection over union of two (x1, y1, x2, y2) boxes."""
    return bbox_overlaps(np.array([first]), np.array([second]), eps=1e-12).item()


def require_choice(option: str, value: str | None, choices: Sequence[str | None]) -> None:
    if value not in choices:
        raise InputError(f'{option} is {value!r}, not one of {", ".join(filter(None, choices))}')


def _index_of_name(value: str | None, names: Sequence[str], key: str) -> int:
    if value is None:
        return UNKNOWN
    if folded(value) not in names:
        raise ValueError(f'{key} is {value!r}, not one of {", ".join(names)}')
    return names.index(folded(value))


def to_instances(boxes: list[Box], classes: Sequence[str]) -> list[dict]:
    """mmdet's instances, with codes for the attributes. `link` is an index into the result."""
    classes = [folded(name) for name in classes]
    ids = {box.id for box in boxes}
    for box in boxes:
        x1, y1, x2, y2 = box.corners
        if not all(map(math.isfinite, box.corners)) or x2 < x1 or y2 < y1:
            raise ValueError(f'the box with corners {list(box.corners)} has no valid size')
        if box.object_id is not None and (box.object_id not in ids or box.object_id == box.id):
            raise ValueError(f'object_id {box.object_id} is no other annotation of this image')
    # A click without a drag leaves an empty box in most labelling tools.
    boxes = [b for b in boxes if b.corners[2] > b.corners[0] and b.corners[3] > b.corners[1]]
    index_of = {box.id: index for index, box in enumerate(boxes) if box.id is not None}
    instances = []
    for box in boxes:
        contact = _index_of_name(box.contact, CONTACTS, 'contact')
        if contact == NO_CONTACT and box.object_id is not None:
            raise ValueError(f'a hand with contact "none" has object_id {box.object_id}')
        instances.append(
            dict(
                bbox=list(box.corners),
                bbox_label=_index_of_name(
                    str(box.name), classes, "a class (see the config's metainfo)"
                ),
                ignore_flag=int(box.ignore),
                side=_index_of_name(box.side, SIDES, 'side'),
                contact=contact,
                link=index_of.get(box.object_id, UNKNOWN),
                **({} if box.wearer is None else dict(wearer=int(box.wearer))),
                **(dict(mask=box.segmentation) if box.segmentation else {}),
            )
        )
    return instances


def _without_classes(boxes: list[Box], names: Sequence[str]) -> list[Box]:
    dropped = {box.id for box in boxes if folded(box.name) in names}
    return [
        replace(box, object_id=None) if box.object_id in dropped else box
        for box in boxes
        if folded(box.name) not in names
    ]


class HandObjectDataset(BaseDetDataset, abc.ABC):
    """Boxes, and for hands their side, contact state and link. Subclasses read one format.

    Args:
        name_pattern: Keep only the images whose file name matches this regular expression.
        having: Keep only the images with a box that has these values, such as `dict(glove=True)`
            or `dict(contact='none')`. Concatenated with the whole set, it oversamples rare hands.
        share: `dict(percent=5, seed=0)` keeps that share of the images, as `mmhandobj split`
            picks it. With `labelled=False` it keeps the rest, without their boxes.
        unlabelled_classes: Classes that may be in the images without a box. The detector is taught
            neither that they are there nor that they are not; any boxes of theirs are dropped.
            By default they are the config's classes that the annotations' own class list lacks.
        **kwargs: The arguments of mmdet's `BaseDetDataset`, such as `data_root` and `pipeline`.
    """

    METAINFO = dict(classes=CLASSES)

    def __init__(
        self,
        name_pattern: str = '',
        having: dict | None = None,
        share: dict | None = None,
        unlabelled_classes: Sequence[str] | None = None,
        **kwargs: Any,
    ) -> None:
        self.unlabelled_classes = unlabelled_classes
        # `read_frames` fills this in, if its format has a list of classes.
        self.listed_classes: list[str] = []
        self.name_pattern = re.compile(name_pattern)
        self.having = having
        self.share = share
        super().__init__(**kwargs)
        self.check_transforms()

    def check_transforms(self, later_transforms: Sequence = ()) -> None:
        """Refuses transforms that would corrupt the labels. A wrapper passes its own pipeline."""
        check_hand_pipeline([*self.pipeline.transforms, *later_transforms])

    @abc.abstractmethod
    def read_frames(self) -> Iterable[Frame]:
        """Every image of the set, with its boxes."""

    def folder(self, prefix: str) -> Path:
        return Path(self.data_prefix.get(prefix, self.data_root or '')).expanduser()

    def _select_share(
        self, frames: list[Frame], percent: float, seed: int = 0, labelled: bool = True
    ) -> list[Frame]:
        chosen = choose_labelled([frame.path for frame in frames], percent, seed)
        if labelled:
            return [frame for frame in frames if frame.path in chosen]
        return [Frame(f.path, [], f.size, f.id) for f in frames if f.path not in chosen]

    def selected_frames(self) -> list[Frame]:
        """The frames that `name_pattern`, `having` and `share` leave."""
        frames = [f for f in self.read_frames() if self.name_pattern.search(Path(f.path).name)]
        if self.having:
            wanted = dict(self.having).items()
            frames = [f for f in frames if any(wanted <= vars(box).items() for box in f.boxes)]
        if self.share:
            frames = self._select_share(frames, **self.share)
        if not frames:
            raise InputError(f'{self.ann_file or self.folder("img")}: no image is left to use')
        return frames

    def _unlabelled_names(self) -> list[str]:
        if self.unlabelled_classes is not None:
            return [folded(name) for name in self.unlabelled_classes]
        classes = [folded(name) for name in self._metainfo['classes']]
        unlisted = [name for name in classes if name not in map(folded, self.listed_classes)]
        return [] if unlisted == classes else unlisted

    def load_data_list(self) -> list[dict]:
        frames, unlabelled = self.selected_frames(), self._unlabelled_names()
        return [self._data_info(frame, index, unlabelled) for index, frame in enumerate(frames)]

    def _data_info(self, frame: Frame, index: int, unlabelled_names: list[str]) -> dict:
        classes = self._metainfo['classes']  # `metainfo` is a deep copy
        boxes = _without_classes(frame.boxes, unlabelled_names)
        try:
            instances = to_instances(boxes, classes)
        except ValueError as error:
            raise InputError(f'the annotation of {frame.path}: {error}') from None
        size = dict(zip(('width', 'height'), frame.size or (), strict=False))
        img_id = index if frame.id is None else frame.id
        unlabelled = [folded(name) in unlabelled_names for name in classes]
        return dict(
            img_path=frame.path, img_id=img_id, instances=instances, unlabelled=unlabelled, **size
        )
