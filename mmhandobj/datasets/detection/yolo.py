"""YOLO's text labels, as Ultralytics, CVAT, Label Studio and Roboflow export them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from mmdet.registry import DATASETS

from ...io.images import image_size
from ...io.text import folded, parsing, read_lines
from ...utils.errors import InputError
from .base import Frame, HandObjectDataset, require_choice
from .yolo_files import match_label_files, read_class_settings
from .yolo_rows import infer_row_format, row_to_box


class _Row(NamedTuple):
    place: str
    class_index: float
    values: np.ndarray


def _read_rows(file: Path) -> list[_Row]:
    rows: dict[tuple, _Row] = {}  # by their numbers, as Ultralytics also drops repeated rows
    for number, line in read_lines(file):
        place = f'{file}, line {number}'
        with parsing(place):
            try:
                numbers = tuple(map(float, line.partition('#')[0].split()))
            except ValueError:
                numbers = ()
            if len(numbers) < 5:
                raise ValueError(f'expected "class x y width height" in numbers, not {line[:80]!r}')
        rows.setdefault(numbers, _Row(place, numbers[0], np.array(numbers[1:])))
    return list(rows.values())


def _choose_row_format(rows: list[_Row]) -> str:
    for row in rows:
        if len(row.values) == 5 and not 0 <= row.values[4] <= 1:
            raise InputError(
                f'{row.place}: the last column, {row.values[4]:g}, is no confidence. If it is a '
                'track id, set the dataset\'s row_format="box"; if it is an angle, export the four '
                'corners of each box instead'
            )
    row_format = infer_row_format([row.values for row in rows])
    if row_format is None:
        row = next(row for row in rows if len(row.values) >= 6)
        raise InputError(
            f'{row.place}: this is either a box with keypoints or other extra columns, or a '
            'polygon; set the dataset\'s row_format="box" or row_format="polygon"'
        )
    return row_format


@DATASETS.register_module()
class YoloDataset(HandObjectDataset):
    """Boxes from YOLO's text files for detection, segmentation, pose or rotated boxes.

    As in YOLO, an image without a text file shows nothing.

    Args:
        data_prefix: `dict(img=..., labels=...)`, the folders of the images and the text files.
        names: The class of each index in the files. By default they come from the export's
            `classes.txt`, `obj.names` or `data.yaml`, and without those from the config's classes.
        row_format: How to read rows with more than a box: `'box'` drops the further columns, such
            as keypoints, and `'polygon'` reads all as points. By default the rows decide, and
            unclear ones are an error.
        allow_unmatched: Accept text files that match no image, as when splits share a folder.
        **kwargs: The arguments of `HandObjectDataset`.
    """

    def __init__(
        self,
        names: Sequence[str] | None = None,
        row_format: str | None = None,
        allow_unmatched: bool = False,
        **kwargs: Any,
    ) -> None:
        require_choice('row_format', row_format, (None, 'box', 'polygon'))
        self.names = names
        self.row_format = row_format
        self.allow_unmatched = allow_unmatched
        super().__init__(**kwargs)

    def read_frames(self) -> Iterator[Frame]:
        labels, classes = self.folder('labels'), self._metainfo['classes']
        files = match_label_files(self.folder('img'), labels, self.allow_unmatched)
        settings = {} if self.names else read_class_settings(labels)
        names = settings.get('names') or dict(enumerate(self.names or classes))
        self.listed_classes = list(names.values())
        rows = {path: _read_rows(file) if file else [] for path, file in files.items()}
        row_format = self.row_format or ('box' if 'kpt_shape' in settings else None)
        row_format = row_format or _choose_row_format([r for each in rows.values() for r in each])
        for path, image_rows in rows.items():
            size, boxes = image_size(path), []
            for row in image_rows:
                with parsing(row.place):
                    name = names.get(row.class_index)
                    if name is None or folded(name) not in map(folded, classes):
                        raise ValueError(
                            f'class {row.class_index:g} of {list(names.values())} is not one of '
                            f"{', '.join(classes)}; name each index in the dataset's `names`"
                        )
                    boxes.append(row_to_box(name, row.values, row_format, size))
            yield Frame(path, boxes, size)
