from . import detection, transforms
from .hand_masks import HandMaskDataset
from .target_images import TargetImageDataset

__all__ = ['HandMaskDataset', 'TargetImageDataset', 'detection', 'transforms']
