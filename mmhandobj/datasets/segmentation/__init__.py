from .coco import CocoMaskDataset
from .image_folders import HandFreeDataset, TargetImageDataset, target_datasets
from .mask_folders import HandMaskDataset
from .outlines import EgoHandsDataset, VisorMaskDataset

__all__ = [
    'CocoMaskDataset',
    'EgoHandsDataset',
    'HandFreeDataset',
    'HandMaskDataset',
    'TargetImageDataset',
    'VisorMaskDataset',
    'target_datasets',
]
