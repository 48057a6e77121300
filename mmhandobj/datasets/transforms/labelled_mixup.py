"""Mixup between labelled images: the baselines of the Background Mixup paper."""

import cv2
import numpy as np
from mmdet.registry import DATASETS, TRANSFORMS
from mmdet.structures.mask import BitmapMasks

from ...structures.hand_boxes import HandBoxes
from ...utils.errors import InputError
from .blending import BaseMix, blend
from .hand_annotations import LoadHandAnnotations


@TRANSFORMS.register_module()
class LabelledMixUp(BaseMix):
    """Blends the image with a random labelled one, and keeps the labels of both.

    Those are the boxes with their hand attributes and, if the sample has them, the instance masks.
    With the training set as `dataset` this is the paper's Mixup; with another set, its Mixup-K.

    Args:
        dataset: A dataset config without a pipeline, with the classes of the training set.
        alpha, beta: The image's weight in the blend is drawn from Beta(alpha, beta).
        prob: The share of images that are mixed.
    """

    def __init__(
        self, dataset: dict, alpha: float = 32.0, beta: float = 32.0, prob: float = 0.5
    ) -> None:
        super().__init__(alpha, beta, prob)
        pipeline = [dict(type='LoadUprightImage')]
        self.dataset = DATASETS.build(dict(dataset, pipeline=pipeline, _scope_='mmdet'))

    def mix(self, results: dict, weight: float, rng: np.random.Generator) -> dict:
        if not isinstance(results.get('gt_bboxes'), HandBoxes):
            raise InputError('LabelledMixUp goes after LoadHandAnnotations')
        load_labels = LoadHandAnnotations(with_mask='gt_masks' in results)
        other = load_labels(self.dataset[int(rng.integers(len(self.dataset)))])
        height, width = results['img'].shape[:2]
        other_height, other_width = other['img'].shape[:2]
        other['gt_bboxes'].rescale_((width / other_width, height / other_height))
        results['img'] = blend(results['img'], cv2.resize(other['img'], (width, height)), weight)
        results['gt_bboxes'] = HandBoxes.cat([results['gt_bboxes'], other['gt_bboxes']])
        for key in ('gt_bboxes_labels', 'gt_ignore_flags'):
            results[key] = np.concatenate([results[key], other[key]])
        if 'gt_masks' in results:
            other_masks = other['gt_masks'].resize((height, width))
            results['gt_masks'] = BitmapMasks.cat([results['gt_masks'], other_masks])
        if 'unlabelled' in results and 'unlabelled' in other:
            flags = zip(results['unlabelled'], other['unlabelled'], strict=True)
            results['unlabelled'] = [*map(any, flags)]
        return results
