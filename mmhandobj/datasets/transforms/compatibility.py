"""Refusing the few mmdet transforms that would corrupt hand attributes or instance masks."""

from collections.abc import Iterable, Iterator
from typing import Any

from mmdet.datasets import transforms as mmdet

from ...utils.errors import InputError
from .hand_annotations import LoadHandAnnotations

_REBUILDS_BOXES = 'makes the boxes anew, without their sides, contact states and links'
_MISPLACES_MASKS = 'does not move instance masks with the image'


def flatten_transforms(transforms: Iterable) -> Iterator[Any]:
    """Every transform of a pipeline in order, with those in wrappers such as `RandomChoice`."""
    for transform in transforms:
        yield transform
        nested = getattr(transform, 'transforms', None) or []
        yield from flatten_transforms(nested if isinstance(nested, list) else [nested])
        yield from flatten_transforms(getattr(transform, 'branch_pipelines', {}).values())


def _fault_with_attributes(transform: Any) -> str | None:
    if isinstance(transform, mmdet.CopyPaste | mmdet.InstaBoost):
        return f'{_REBUILDS_BOXES}; use CachedMosaic or LabelledMixUp'
    if isinstance(transform, mmdet.Albu) and 'gt_bboxes' in transform.keymap_to_albu:
        return f"{_REBUILDS_BOXES}; to change colours alone, set its keymap=dict(img='image')"
    return None


def _fault_with_masks(transform: Any) -> str | None:
    if isinstance(transform, mmdet.CachedMosaic):
        square = transform.img_scale[0] == transform.img_scale[1]
        return None if square else 'places instance masks rightly only if `img_scale` is square'
    if isinstance(transform, mmdet.Mosaic):
        return f'{_MISPLACES_MASKS}; use CachedMosaic, or with_mask=False'
    if isinstance(transform, mmdet.MixUp | mmdet.CachedMixUp):
        return f'{_MISPLACES_MASKS}; use LabelledMixUp, or with_mask=False'
    if isinstance(transform, mmdet.RandomAffine | mmdet.RandomShift | mmdet.RandomCenterCropPad):
        return f'{_MISPLACES_MASKS}; use RandomInstanceWarp, or with_mask=False'
    if isinstance(transform, mmdet.RandomCrop) and transform.recompute_bbox:
        return f'{_REBUILDS_BOXES}; set recompute_bbox=False'
    if isinstance(transform, mmdet.FilterAnnotations) and transform.by_mask:
        return 'would drop every box whose outline is unknown; set by_mask=False'
    return None


def check_hand_pipeline(pipeline: Iterable) -> None:
    """Raises an error if the pipeline has `LoadHandAnnotations` and a transform that undoes it."""
    transforms = list(flatten_transforms(pipeline))
    loaders = [each for each in transforms if isinstance(each, LoadHandAnnotations)]
    if not loaders:
        return
    for transform in transforms:
        fault = _fault_with_attributes(transform)
        if fault is None and loaders[0].with_mask:
            fault = _fault_with_masks(transform)
        if fault:
            raise InputError(
                f'{type(transform).__name__} cannot be used with LoadHandAnnotations: it {fault}'
            )
