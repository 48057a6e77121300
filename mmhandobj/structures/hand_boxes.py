"""Boxes that carry their hand attributes through mmdet's transforms."""

from collections.abc import Sequence
from typing import Any

import torch
from mmdet.structures.bbox import BaseBoxes, HorizontalBoxes
from torch import Tensor

from .schema import UNKNOWN

# The columns of `HandBoxes.attributes`.
SIDE, CONTACT, WEARER, KEY, OBJECT_KEY = COLUMNS = range(5)


class HandBoxes(HorizontalBoxes):
    """`HorizontalBoxes` with a row of attributes for each box.

    mmdet's transforms select, concatenate and flip boxes through the methods below, which do the
    same to the attributes. Each box has a key of its own, and a hand stores the key of its object,
    so a link stays right when boxes are dropped or reordered.
    """

    attributes: Tensor  # (N, 5) int64

    def with_attributes(self, attributes: Tensor) -> 'HandBoxes':
        self.attributes = attributes
        return self

    def __getitem__(self, index: Any) -> 'HandBoxes':
        rows = self.attributes[index].view(-1, len(COLUMNS))
        return super().__getitem__(index).with_attributes(rows)

    def __deepcopy__(self, memo: dict) -> 'HandBoxes':
        return self.clone()

    def clone(self) -> 'HandBoxes':
        return super().clone().with_attributes(self.attributes.clone())

    def convert_to(self, dst_type: str | type) -> BaseBoxes:
        # mmdet converts only the box types that it knows by name.
        return HorizontalBoxes(self.tensor, clone=False).convert_to(dst_type)

    @classmethod
    def cat(cls, box_list: Sequence['HandBoxes'], dim: int = 0) -> 'HandBoxes':
        """Gives each part its own range of keys, so no hand links to another image's object."""
        parts, first_free_key = [boxes.attributes.clone() for boxes in box_list], 0
        for part in filter(len, parts):
            keys = part[:, KEY:]
            keys[keys != UNKNOWN] += first_free_key
            first_free_key = int(keys.max()) + 1
        return super().cat(box_list, dim).with_attributes(torch.cat(parts))

    def flip_(self, img_shape: tuple[int, int], direction: str = 'horizontal') -> None:
        super().flip_(img_shape, direction)
        # Either mirror turns a left hand into a right one; both together are a half turn.
        if direction != 'diagonal':
            self.swap_sides_()

    def swap_sides_(self) -> None:
        self.attributes = self.attributes.clone()
        sides = self.attributes[:, SIDE]
        sides[sides != UNKNOWN] ^= 1
