"""The VOC XML of 100 Days of Hands (Shan et al. 2020)."""

import math
from pathlib import Path
from xml.etree import ElementTree

from mmdet.registry import DATASETS

from ...io.images import find_files
from ...io.text import folded, or_none, parsing, read_lines
from ...structures.schema import CONTACTS, SIDES
from .base import Box, Frame, HandObjectDataset

_CORNERS = ('xmin', 'ymin', 'xmax', 'ymax')
_SAME_BOX_PIXELS = 4


def _number(element: ElementTree.Element, tag: str) -> float | None:
    text = or_none(element.findtext(tag))
    return None if text is None else float(text)


def _name(element: ElementTree.Element, tag: str, names: tuple[str, ...]) -> str | None:
    code = _number(element, tag)
    if code is not None and code not in range(len(names)):
        raise ValueError(f'{tag} is {code:g}, not 0 to {len(names) - 1}')
    return None if code is None else names[int(code)]


def _corners(element: ElementTree.Element, prefix: str) -> list[float] | None:
    values = (_number(element, prefix + corner) for corner in _CORNERS)
    corners = [value - 1 for value in values if value is not None]  # VOC counts pixels from 1
    return corners if len(corners) == 4 else None


def read_voc_xml(path: str | Path) -> tuple[list[Box], tuple[int, int] | None]:
    """The boxes and the image size in one file."""
    with parsing(path):
        root = ElementTree.parse(path).getroot()
        elements = root.findall('object')
        boxes = []
        for index, element in enumerate(elements):
            name, corners = element.findtext('name', ''), _corners(element, 'bndbox/')
            if corners is None:
                raise ValueError(f'object {index + 1} has no complete bndbox')
            box = Box(name, corners, id=index, ignore=bool(_number(element, 'difficult')))
            if folded(name) == 'targetobject':
                box.name = 'object'
            else:
                box.side = _name(element, 'handside', SIDES)
                box.contact = _name(element, 'contactstate', CONTACTS[:5])
            boxes.append(box)
        # A hand repeats the box of its object, which has no id.
        objects = [box for box in boxes if box.name == 'object']
        for box, element in zip(boxes, elements, strict=True):
            touched = _corners(element, 'obj')
            if touched and objects and box.name != 'object' and box.contact != 'none':
                distance, key = min((math.dist(o.corners, touched), o.id) for o in objects)
                box.object_id = key if distance <= _SAME_BOX_PIXELS else None
        width, height = _number(root, 'size/width'), _number(root, 'size/height')
    return boxes, (int(width), int(height)) if width and height else None


@DATASETS.register_module()
class DohVocDataset(HandObjectDataset):
    """100 Days of Hands: boxes, sides, contact states and links from VOC XML files.

    Args:
        data_root: The folder that holds `Annotations` and `JPEGImages`.
        ann_file: A list of frames, such as `ImageSets/Main/trainval.txt`. By default all are used.
    """

    def read_frames(self) -> list[Frame]:
        root = Path(self.data_root).expanduser()
        if self.ann_file:
            names = (line.strip('"').removesuffix('.jpg') for _, line in read_lines(self.ann_file))
            files = [root / 'Annotations' / f'{name}.xml' for name in names]
        else:
            files = [*map(Path, find_files(root / 'Annotations', ('.xml',), 'annotation'))]
        return [Frame(str(root / 'JPEGImages' / f'{f.stem}.jpg'), *read_voc_xml(f)) for f in files]
