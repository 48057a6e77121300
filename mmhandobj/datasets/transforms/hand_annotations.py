"""Loading hand attributes at the start of a detection pipeline, and packing them at its end."""

from typing import Any

import numpy as np
import torch
from mmdet.datasets.transforms import LoadAnnotations, PackDetInputs
from mmdet.registry import TRANSFORMS
from mmdet.structures.mask import BitmapMasks

from ...io.text import parsing
from ...structures.hand_boxes import COLUMNS, CONTACT, KEY, OBJECT_KEY, SIDE, WEARER, HandBoxes
from ...structures.schema import UNKNOWN
from ...utils.errors import InputError
from ..coco_masks import decode_segmentation, parse_segmentation


def check_annotated_size(results: dict, stated: tuple[int, int] | None) -> None:
    """Raises an error if the loaded image lacks the (width, height) that its annotation states."""
    height, width = results['ori_shape']
    if stated and stated != (width, height):
        raise InputError(
            f'{results["img_path"]} is {width}x{height}, but was annotated at '
            f'{stated[0]}x{stated[1]}: it was resized, or its EXIF rotation was ignored'
        )


def keep_instances(results: dict, kept: np.ndarray) -> dict:
    """The results with only those boxes, labels and masks where the boolean `kept` is true."""
    keys = results.keys() & {'gt_bboxes', 'gt_bboxes_labels', 'gt_ignore_flags', 'gt_masks'}
    return dict(results, **{key: results[key][kept] for key in keys})


@TRANSFORMS.register_module()
class LoadHandAnnotations(LoadAnnotations):
    """mmdet's `LoadAnnotations`, which also loads each hand's side, contact state, owner and link.

    Boxes are clipped to the image.

    Args:
        with_mask: Also load instance masks. A box without an outline gets an empty mask, which
            stands for "unknown" and takes no loss.
        **kwargs: The other arguments of `LoadAnnotations`.
    """

    def _load_masks(self, results: dict) -> None:
        shape, instances = results['ori_shape'], results.get('instances', [])
        masks = np.zeros((len(instances), *shape), np.uint8)
        for mask, instance in zip(masks, instances, strict=True):
            with parsing(f'a segmentation of {results["img_path"]}'):
                if segmentation := parse_segmentation(instance.get('mask')):
                    mask[:] = decode_segmentation(segmentation, shape)
        results['gt_masks'] = BitmapMasks(masks, *shape)

    def transform(self, results: dict) -> dict:
        height, width = results['ori_shape']
        check_annotated_size(results, (results.get('width', width), results.get('height', height)))
        results = super().transform(results)
        instances = results.get('instances', [])
        rows = [
            (
                instance.get('side', UNKNOWN),
                instance.get('contact', UNKNOWN),
                instance.get('wearer', UNKNOWN),
                index,
                instance.get('link', UNKNOWN),
            )
            for index, instance in enumerate(instances)
        ]
        boxes = HandBoxes(results['gt_bboxes'].tensor)
        boxes.clip_((height, width))
        inside = ((boxes.widths > 0) & (boxes.heights > 0)).numpy()
        attributes = torch.tensor(rows, dtype=torch.long).view(-1, len(COLUMNS))
        return keep_instances(dict(results, gt_bboxes=boxes.with_attributes(attributes)), inside)


@TRANSFORMS.register_module()
class PackHandInputs(PackDetInputs):
    """`PackDetInputs` that adds `sides`, `contacts`, `wearers` and `links` to `gt_instances`.

    A link is the index of the object there. It is unknown once the object has been cropped away.

    Args:
        **kwargs: The arguments of `PackDetInputs`.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # The matrix moves pseudo boxes from one view to another.
        self.meta_keys: tuple[str, ...] = (*self.meta_keys, 'homography_matrix', 'unlabelled')

    def transform(self, results: dict) -> dict:
        packed = super().transform(results)
        sample = packed['data_samples']
        if 'bboxes' not in sample.gt_instances:
            return packed
        attributes = getattr(sample.gt_instances.bboxes, 'attributes', None)
        if attributes is None:
            raise InputError(
                'PackHandInputs found no hand attributes: load them with LoadHandAnnotations, '
                'and use no transform that makes the boxes anew'
            )
        for instances in (sample.gt_instances, sample.ignored_instances):
            instances.bboxes = instances.bboxes.tensor
        index_of = {key: index for index, key in enumerate(attributes[:, KEY].tolist())}
        links = [index_of.get(key, UNKNOWN) for key in attributes[:, OBJECT_KEY].tolist()]
        sample.gt_instances.sides = attributes[:, SIDE]
        sample.gt_instances.contacts = attributes[:, CONTACT]
        sample.gt_instances.wearers = attributes[:, WEARER]
        sample.gt_instances.links = torch.tensor(links, dtype=torch.long)
        return packed
