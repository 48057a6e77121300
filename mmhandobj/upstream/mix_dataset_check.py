"""`MultiImageMixDataset` crashes only in mid-training if its transforms do not suit its dataset.

A dataset with a `check_transforms` method can now refuse them when the wrapper is built. mmdet's
own datasets have none.
"""

import functools
from typing import Any

from mmdet.datasets import MultiImageMixDataset

_initialise = MultiImageMixDataset.__init__


@functools.wraps(_initialise)
def _initialise_and_check(self: MultiImageMixDataset, *args: Any, **kwargs: Any) -> None:
    _initialise(self, *args, **kwargs)
    for dataset in getattr(self.dataset, 'datasets', [self.dataset]):
        if hasattr(dataset, 'check_transforms'):
            dataset.check_transforms(self.pipeline)


def apply() -> None:
    MultiImageMixDataset.__init__ = _initialise_and_check
