"""Data samples as the plain values that users get."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from mmengine.structures import InstanceData
from mmseg.structures import SegDataSample
from torch import Tensor

from ...structures.schema import CLASSES, CONTACTS, SIDES, UNKNOWN
from ...visualization.layout import put_label
from ...visualization.masks import draw_mask, uncertainty_levels


class HandMaps(NamedTuple):
    """(H, W) uint8 maps: the mask is 0 or 255, and the uncertainty 510 times the deviation."""

    mask: np.ndarray
    uncertainty: np.ndarray | None

    @classmethod
    def of(cls, sample: SegDataSample, shape: tuple[int, ...]) -> 'HandMaps':
        if 'uncertainty' not in sample:  # one of mmseg's own segmentors
            return cls(255 * (sample.pred_sem_seg.data[0] > 0).byte().cpu().numpy(), None)
        return cls.enlarged(sample.seg_logits.data[0], sample.uncertainty.data[0], shape)

    @classmethod
    def enlarged(cls, probs: Tensor, variance: Tensor, shape: tuple[int, ...]) -> 'HandMaps':
        # In 8 bits, a 4K frame takes a quarter of the memory and the time.
        levels = cv2.resize(cv2.convertScaleAbs(probs.cpu().numpy(), alpha=255), shape[1::-1])
        mask = cv2.threshold(levels, 127, 255, cv2.THRESH_BINARY)[1]
        return cls(mask, cv2.resize(uncertainty_levels(variance.cpu().numpy()), shape[1::-1]))

    def draw(self, image: np.ndarray) -> np.ndarray:
        """The tinted image, with the uncertainty beside it."""
        panels = [draw_mask(image, self.mask)]
        if self.uncertainty is not None:
            heat = cv2.applyColorMap(self.uncertainty, cv2.COLORMAP_INFERNO)
            panels.append(put_label(heat, 'uncertainty'))
        return cv2.hconcat(panels)


def detection_record(found: InstanceData, classes: Sequence[str], score_thr: float) -> dict:
    """`hands` and `objects`, best first. Other classes are objects with a `label`."""
    values = {key: value.tolist() for key, value in found.items()}
    kept = [index for index, score in enumerate(values['scores']) if score >= score_thr]
    hands = [index for index in kept if classes[values['labels'][index]] == 'hand']
    objects = [index for index in kept if index not in hands]

    def box(index: int) -> dict:
        name = classes[values['labels'][index]]
        return dict(
            bbox=[round(value, 1) for value in values['bboxes'][index]],
            score=round(values['scores'][index], 4),
            **({} if name in CLASSES else dict(label=name)),
        )

    def hand(index: int) -> dict:
        side, contact, link = (
            values[key][index] if key in values else UNKNOWN
            for key in ('sides', 'contacts', 'links')
        )
        return dict(
            box(index),
            side=None if side == UNKNOWN else SIDES[side],
            contact=None if contact == UNKNOWN else CONTACTS[contact],
            object=objects.index(link) if link in objects else None,
        )

    return dict(hands=[*map(hand, hands)], objects=[*map(box, objects)])
