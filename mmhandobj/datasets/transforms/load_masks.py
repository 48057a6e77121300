"""Loading true masks and pseudo-labels as mmseg's `gt_seg_map`."""

from collections.abc import Sequence

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmseg.registry import TRANSFORMS

from ...io.masks import HandMaskReader, MaskValue, read_mask_values
from ...io.text import parsing
from ...structures.pseudo_labels import IGNORE
from ...utils.errors import InputError
from ..coco_masks import decode_segmentation
from .hand_annotations import check_annotated_size


def _mask_from_outlines(results: dict) -> np.ndarray:
    """1 on the outlined hands, and `IGNORE` in the rest of each box whose outline is unknown."""
    check_annotated_size(results, results.get('annotated_size'))
    mask = np.zeros(results['ori_shape'], np.uint8)
    for corners in results.get('boxes_without_outline', ()):
        x1, y1, x2, y2 = np.round(corners).astype(int).clip(0)
        mask[y1:y2, x1:x2] = IGNORE
    with parsing(f'a segmentation of {results["img_path"]}'):
        for outline in results['outlines']:
            np.copyto(mask, 1, where=decode_segmentation(outline, results['ori_shape']) > 0)
    return mask


def within_boxes(packed: np.ndarray, boxes: np.ndarray, margin: float) -> np.ndarray:
    """Confines a packed pseudo-label to the hand boxes, each grown by `margin` of its longer side.

    Everything else becomes background. A box in which the label shows almost no hand is ignored.
    """
    kept, regions = np.zeros_like(packed), []
    for box in boxes:
        reach = margin * (box[2:] - box[:2]).max() * np.array([-1, -1, 1, 1])
        inner, outer = (
            np.s_[y1 : y2 + 1, x1 : x2 + 1]
            for x1, y1, x2, y2 in np.array([box, box + reach], int).clip(0)
        )
        regions.append((bool(packed[inner].size and (packed[inner] & 1).mean() > 0.15), outer))
    for found, outer in sorted(regions, key=lambda region: region[0], reverse=True):
        kept[outer] = packed[outer] if found else np.where(kept[outer] & 1, kept[outer], IGNORE)
    return kept


def _with_seg_map(results: dict, seg_map: np.ndarray) -> dict:
    results['gt_seg_map'] = seg_map
    results['seg_fields'] = [*results.get('seg_fields', []), 'gt_seg_map']
    return results


@TRANSFORMS.register_module()
class LoadHandMask(BaseTransform):
    """Loads a mask file, or draws a dataset's outlines, as a map with 1 on hands and 0 elsewhere.

    mmseg's own loader would take the 255 of a black-and-white mask to mean "ignore".

    Args:
        hand_values: The grey levels, palette indices or (R, G, B) colours that mean hand, for
            masks with more than one label. They replace the dataset's own.
    """

    def __init__(self, hand_values: Sequence[MaskValue] | None = None) -> None:
        self.hand_values = hand_values
        self._reader = HandMaskReader()

    def read_mask_file(self, data_info: dict) -> np.ndarray:
        hand_values = self.hand_values or data_info.get('hand_values')
        reader = self._reader if hand_values is None else HandMaskReader(hand_values)
        return reader.read(data_info['seg_map_path'])

    def transform(self, results: dict) -> dict:
        if 'outlines' in results:
            return _with_seg_map(results, _mask_from_outlines(results))
        path, mask = results['seg_map_path'], self.read_mask_file(results)
        height, width = results['ori_shape']
        if mask.shape != (height, width):
            rotated = mask.shape == (width, height)
            cause = 'the EXIF rotation of the image was ignored' if rotated else 'one was resized'
            raise InputError(
                f'{path} is {mask.shape[1]}x{mask.shape[0]} but {results["img_path"]} is '
                f'{width}x{height}; probably {cause}'
            )
        return _with_seg_map(results, mask)


@TRANSFORMS.register_module()
class LoadPseudoLabel(BaseTransform):
    """Loads the label that `UMAHook` wrote, at the image's current size.

    It goes before any crop, flip or rotation.
    """

    def transform(self, results: dict) -> dict:
        if 'seg_map_path' not in results:
            raise InputError('LoadPseudoLabel needs a UMAHook in `custom_hooks` to write labels')
        packed = read_mask_values(results['seg_map_path'])
        if 'hand_boxes' in results:
            scale = np.divide(packed.shape, results['ori_shape'])[[1, 0, 1, 0]]
            boxes = np.reshape(results['hand_boxes'], (-1, 4)) * scale
            packed = within_boxes(packed, boxes, results['box_margin'])
        size = results['img'].shape[1::-1]
        return _with_seg_map(
            results, cv2.resize(packed, size, interpolation=cv2.INTER_NEAREST_EXACT)
        )
