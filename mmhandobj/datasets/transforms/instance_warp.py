"""`RandomWarp` for detection, where it moves boxes and instance masks."""

import cv2
import numpy as np
import torch
from mmdet.structures.mask import BitmapMasks
from mmengine.registry import TRANSFORMS

from ...structures.hand_boxes import CONTACT
from ...structures.schema import UNKNOWN
from .geometric import RandomWarp
from .hand_annotations import keep_instances

# Shares of an instance that stay in view. Under the first it is an ignore region; under the second
# its fingers may be gone, so its contact state is unknown.
_TO_BE_FOUND, _TO_SHOW_CONTACT = 0.12, 0.5


@TRANSFORMS.register_module()
class RandomInstanceWarp(RandomWarp):
    """Zooms, stretches, turns, flips and crops an image with its boxes and instance masks.

    It takes the arguments of `RandomWarp`, and follows `LoadHandAnnotations(with_mask=True)`. A box
    is fitted to its warped mask, where it has one, so that it stays tight. A flip swaps the sides.
    """

    def transform(self, results: dict) -> dict:
        matrix = self._matrix(np.array(results['img'].shape[1::-1]))
        homography = np.vstack([matrix, [0, 0, 1]]).astype(np.float32)
        determinant = np.linalg.det(matrix[:, :2])
        boxes, shape = results['gt_bboxes'].clone(), self.size[::-1]
        boxes.project_(homography)
        whole_areas = boxes.areas
        boxes.clip_(shape)
        in_view = boxes.areas / whole_areas
        masks = np.zeros((len(boxes), *shape), np.uint8)
        for index, mask in enumerate(results['gt_masks'].masks):
            if area := cv2.countNonZero(mask):
                masks[index] = cv2.warpAffine(mask, matrix, self.size)
                x, y, width, height = cv2.boundingRect(masks[index])
                boxes.tensor[index] = torch.tensor([x, y, x + width, y + height])
                in_view[index] = cv2.countNonZero(masks[index]) / (area * abs(determinant))
        boxes.attributes[in_view < _TO_SHOW_CONTACT, CONTACT] = UNKNOWN
        if determinant < 0:
            boxes.swap_sides_()
        results = dict(
            results,
            img=cv2.warpAffine(results['img'], matrix, self.size),
            img_shape=shape,
            homography_matrix=homography @ results.get('homography_matrix', np.eye(3, dtype='f')),
            gt_bboxes=boxes,
            gt_masks=BitmapMasks(masks, *shape),
            gt_ignore_flags=results['gt_ignore_flags'] | (in_view < _TO_BE_FOUND).numpy(),
        )
        return keep_instances(results, (in_view > 0).numpy())
