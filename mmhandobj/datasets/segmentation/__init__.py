from .image_folders import HandFreeDataset, TargetImageDataset, target_datasets
from .mask_folders import HandMaskDataset
from .outlines import BesideHandsDataset, EgoHandsDataset, VisorMaskDataset

__all__ = [
    'BesideHandsDataset',
    'EgoHandsDataset',
    'HandFreeDataset',
    'HandMaskDataset',
    'TargetImageDataset',
    'VisorMaskDataset',
    'target_datasets',
]
