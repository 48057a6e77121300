"""COCO files, with the optional hand keys `side`, `contact`, `object_id`, `wearer` and `glove`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from mmdet.registry import DATASETS

from ...io.text import or_none, parsing
from ..coco_files import parse_id, read_coco
from .base import Frame, HandObjectDataset, require_choice
from .coco_annotations import parse_annotations
from .coco_exports import locate_images, refuse_if_exported_elsewhere, warn_if_uncorrected


def _by_id(entries: list[dict], kind: str) -> dict:
    found = {parse_id(entry['id']): entry for entry in entries}
    if len(found) < len(entries):
        ((repeated, _),) = Counter(parse_id(entry['id']) for entry in entries).most_common(1)
        raise ValueError(f'two {kind} have the id {repeated}')
    return found


def _stated_size(image: dict) -> tuple[int, int] | None:
    width, height = (int(float(or_none(image.get(key)) or 0)) for key in ('width', 'height'))
    return (width, height) if width and height else None


def _refuse_corners_as_sizes(frames: list[Frame]) -> None:
    """Spots `[x1, y1, x2, y2]`: then all boxes fit their images, and as COCO's many do not."""
    overflows = []
    for frame in frames:
        for box in frame.boxes if frame.size else ():
            (x1, y1, x2, y2), (width, height) = box.corners, frame.size or (0, 0)
            if not (x1 < x2 - x1 <= width + 1 and y1 < y2 - y1 <= height + 1):
                return
            overflows.append(x2 > 1.1 * width or y2 > 1.1 * height)
    if sum(overflows) > min(2, len(overflows) / 2):
        raise ValueError(
            f'{sum(overflows)} of {len(overflows)} boxes reach far out of their images. If a bbox '
            'here is two corners, set the dataset\'s bbox_format="xyxy"; if it is a corner and a '
            'size, as in COCO, set bbox_format="xywh"'
        )


@DATASETS.register_module()
class HandObjectCocoDataset(HandObjectDataset):
    """Boxes, instance masks and hand attributes from a COCO file.

    It also reads the COCO exports of CVAT, Label Studio and Roboflow as those tools mean them.

    Args:
        ann_file: The COCO file.
        data_prefix: `dict(img=...)`, the folder of its images.
        crowd_masks: What a mask with `iscrowd` is: `'label'` for one instance drawn with a brush,
            or `'ignore'` for a true crowd. By default CVAT's are labels, and others are an error.
        bbox_format: `'xywh'`, as in COCO, or `'xyxy'`. By default it is the former, and a file that
            looks like the latter is an error.
        rename: Maps categories of the file to classes of the config. Several may share one.
        **kwargs: The arguments of `HandObjectDataset`.
    """

    def __init__(
        self,
        crowd_masks: str | None = None,
        bbox_format: str | None = None,
        rename: dict[str, str] | None = None,
        **kwargs: Any,
    ) -> None:
        require_choice('crowd_masks', crowd_masks, (None, 'label', 'ignore'))
        require_choice('bbox_format', bbox_format, (None, 'xywh', 'xyxy'))
        self.crowd_masks = crowd_masks
        self.bbox_format = bbox_format
        self.rename = rename or {}
        super().__init__(**kwargs)

    def class_name(self, category: str) -> str:
        """The class of the config that a category of the file stands for."""
        return self.rename.get(category, category)

    def _empty_frames(self, images: list[dict], ann_file: Path) -> dict[Any, Frame]:
        names = [image['file_name'].strip().replace('\\', '/') for image in images]
        paths = locate_images(names, self.folder('img'), ann_file)
        return {
            key: Frame(str(path), size=_stated_size(image), id=key)
            for (key, image), path in zip(_by_id(images, 'images').items(), paths, strict=True)
        }

    def read_frames(self) -> list[Frame]:
        ann_file = Path(self.ann_file).expanduser()
        if not ann_file.exists():
            refuse_if_exported_elsewhere(ann_file, 'there is no such file')
        coco = read_coco(ann_file)
        with parsing(ann_file):
            warn_if_uncorrected(ann_file, coco)
            frames = self._empty_frames(coco['images'], ann_file)
            categories = _by_id(coco['categories'], 'categories')
            names = {key: self.class_name(entry['name']) for key, entry in categories.items()}
            self.listed_classes = list(names.values())
            _by_id([each for each in coco['annotations'] if 'id' in each], 'annotations')
            by_image = defaultdict(list)
            for annotation in coco['annotations']:
                image_id = parse_id(annotation['image_id'])
                if image_id not in frames:
                    raise ValueError(
                        f'annotation {annotation.get("id")}: image {image_id} is not listed'
                    )
                by_image[image_id].append(annotation)
            for image_id, annotations in by_image.items():
                frames[image_id].boxes = parse_annotations(
                    annotations, names, ann_file, self.crowd_masks, self.bbox_format
                )
            if self.bbox_format is None:
                _refuse_corners_as_sizes(list(frames.values()))
        return list(frames.values())


@DATASETS.register_module()
class MeccanoDataset(HandObjectCocoDataset):
    """MECCANO's active objects, with all 20 classes as `object`.

    It has no hand boxes, so `hand` is an unlabelled class. The arguments are those of
    `HandObjectCocoDataset`.
    """

    def class_name(self, category: str) -> str:
        return 'object'
