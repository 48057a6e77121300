"""Boxes that carry their hand attributes through any mmdet transform."""

from collections.abc import Sequence
from typing import Any

import torch
from mmdet.structures.bbox import HorizontalBoxes
from torch import Tensor

from .schema import UNKNOWN

# The columns of `HandBoxes.attributes`.
SIDE, CONTACT, WEARER, KEY, OBJECT_KEY = COLUMNS = range(5)


class HandBoxes(HorizontalBoxes):
    """mmdet's transforms select, join and flip boxes through these methods, and so the attributes.

    A link is the key of the object, so it holds however boxes are dropped or reordered.
    """

    attributes: Tensor  # (N, 5) int64

    def carrying(self, attributes: Tensor) -> 'HandBoxes':
        self.attributes = attributes
        return self

    def __getitem__(self, index: Any) -> 'HandBoxes':
        return super().__getitem__(index).carrying(self.attributes[index].view(-1, len(COLUMNS)))

    def __deepcopy__(self, memo: dict) -> 'HandBoxes':
        return self.clone()

    def clone(self) -> 'HandBoxes':
        return super().clone().carrying(self.attributes.clone())

    @classmethod
    def cat(cls, box_list: Sequence['HandBoxes'], dim: int = 0) -> 'HandBoxes':
        return super().cat(box_list, dim).carrying(torch.cat([b.attributes for b in box_list]))

    def flip_(self, img_shape: tuple[int, int], direction: str = 'horizontal') -> None:
        super().flip_(img_shape, direction)
        # Either mirror turns a left hand into a right one; both together are a half turn.
        if direction != 'diagonal':
            self.swap_sides_()

    def swap_sides_(self) -> None:
        self.attributes = self.attributes.clone()
        sides = self.attributes[:, SIDE]
        sides[sides != UNKNOWN] ^= 1
