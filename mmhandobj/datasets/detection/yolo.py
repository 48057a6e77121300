from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from mmdet.registry import DATASETS

from ...io.images import image_size, list_images
from ...io.text import parsing, read_lines
from ...utils.errors import InputError
from .base import Box, Frame, HandObjectDataset


def _parse_line(line: str, names: Sequence[str], size: tuple[int, int]) -> Box:
    index, *values = map(float, line.split())
    if index not in range(len(names)):
        raise ValueError(f'class {index:g} is not one of the {len(names)} in `names`')
    if len(values) in (4, 5):  # a fifth value is a confidence
        centre, extent = np.reshape(values[:4], (2, 2))
        points = np.array([centre - extent / 2, centre + extent / 2])
    elif len(values) >= 6 and len(values) % 2 == 0:  # a polygon
        outline = np.reshape(values, (-1, 2))
        points = np.array([outline.min(axis=0), outline.max(axis=0)])
    else:
        raise ValueError(f'expected "class x y width height", not {line!r}')
    if points.max() > 2:
        raise ValueError(f'coordinates are shares of the image, from 0 to 1, not {line!r}')
    return Box(names[int(index)], (points * size).flatten().tolist())


@DATASETS.register_module()
class YoloDataset(HandObjectDataset):
    """Images in `data_prefix.img`, and text files of the same names in `data_prefix.labels`.

    As in YOLO, an image without a text file shows nothing.

    Args:
        names: The class of each index in the files. By default the config's classes, in order.
    """

    def __init__(self, names: Sequence[str] | None = None, **kwargs: Any) -> None:
        self.names = names
        super().__init__(**kwargs)

    def read_frames(self) -> Iterator[Frame]:
        images, labels = self.folder('img'), self.folder('labels')
        files = {
            path: labels / Path(path).relative_to(images).with_suffix('.txt')
            for path in list_images(images)
        }
        if not any(file.is_file() for file in files.values()):
            raise InputError(f'{labels}: no text file here is named as an image in {images}')
        for path, file in files.items():
            size = image_size(path)
            frame = Frame(path, size=size)
            for number, line in read_lines(file) if file.is_file() else ():
                with parsing(f'{file}, line {number}'):
                    names = self.names or self.metainfo['classes']
                    frame.boxes.append(_parse_line(line, names, size))
            yield frame
