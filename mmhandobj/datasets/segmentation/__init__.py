from .image_folders import HandFreeDataset, TargetImageDataset, target_datasets
from .mask_folders import HandMaskDataset
from .outlines import BesideHandsDataset, CocoMaskDataset, EgoHandsDataset, VisorMaskDataset

__all__ = [
    'BesideHandsDataset',
    'CocoMaskDataset',
    'EgoHandsDataset',
    'HandFreeDataset',
    'HandMaskDataset',
    'TargetImageDataset',
    'VisorMaskDataset',
    'target_datasets',
]
