from .image_folders import HandFreeDataset, TargetImageDataset, target_datasets
from .mask_folders import HandMaskDataset
from .outlines import CocoMaskDataset, EgoHandsDataset, VisorMaskDataset

__all__ = [
    'CocoMaskDataset',
    'EgoHandsDataset',
    'HandFreeDataset',
    'HandMaskDataset',
    'TargetImageDataset',
    'VisorMaskDataset',
    'target_datasets',
]
