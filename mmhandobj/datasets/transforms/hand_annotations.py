"""The two ends of a detection pipeline with hand attributes."""

import itertools
from typing import Any

import torch
from mmdet.datasets.transforms import LoadAnnotations, PackDetInputs
from mmdet.registry import TRANSFORMS

from ...structures.hand_boxes import CONTACT, KEY, OBJECT_KEY, SIDE, HandBoxes
from ...structures.schema import UNKNOWN
from ...utils.errors import InputError

# Keys never repeat within a process, so links stay apart when images are mixed.
_keys = itertools.count()


def check_annotated_size(results: dict, stated: tuple[int, int] | None) -> None:
    height, width = results['ori_shape']
    if stated and stated != (width, height):
        raise InputError(
            f'{results["img_path"]} is {width}x{height}, but was annotated at '
            f'{stated[0]}x{stated[1]}: it was resized, or its EXIF rotation was ignored'
        )


@TRANSFORMS.register_module()
class LoadHandAnnotations(LoadAnnotations):
    """`LoadAnnotations` that also loads sides, contact states and links, and clips to the image."""

    def transform(self, results: dict) -> dict:
        height, width = results['ori_shape']
        check_annotated_size(results, (results.get('width', width), results.get('height', height)))
        results = super().transform(results)
        instances = results.get('instances', [])
        keys = {index: next(_keys) for index in range(len(instances))}
        rows = [
            (
                instance.get('side', UNKNOWN),
                instance.get('contact', UNKNOWN),
                keys[index],
                keys.get(instance.get('link'), UNKNOWN),
            )
            for index, instance in enumerate(instances)
        ]
        boxes = HandBoxes(results['gt_bboxes'].tensor)
        boxes.clip_((height, width))
        inside = ((boxes.widths > 0) & (boxes.heights > 0)).numpy()
        results['gt_bboxes'] = boxes.carrying(torch.tensor(rows, dtype=torch.long).view(-1, 4))
        for key in ('gt_bboxes', 'gt_bboxes_labels', 'gt_ignore_flags'):
            results[key] = results[key][inside]
        return results


@TRANSFORMS.register_module()
class PackHandInputs(PackDetInputs):
    """`PackDetInputs` that adds `sides`, `contacts` and `links` to `gt_instances`.

    A link is the index of the object there. It is unknown once the object has been cropped away.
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
                'and use no transform that makes the boxes anew, such as Albu'
            )
        for instances in (sample.gt_instances, sample.ignored_instances):
            instances.bboxes = instances.bboxes.tensor
        index_of = {key: index for index, key in enumerate(attributes[:, KEY].tolist())}
        links = [index_of.get(key, UNKNOWN) for key in attributes[:, OBJECT_KEY].tolist()]
        sample.gt_instances.sides = attributes[:, SIDE]
        sample.gt_instances.contacts = attributes[:, CONTACT]
        sample.gt_instances.links = torch.tensor(links, dtype=torch.long)
        return packed
