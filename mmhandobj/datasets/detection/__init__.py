from .coco import HandObjectCocoDataset, MeccanoDataset
from .doh_voc import DohVocDataset
from .from_masks import MaskBoxDataset
from .unlabelled import UnlabelledImageDataset
from .visor import VisorDataset
from .yolo import YoloDataset

__all__ = [
    'DohVocDataset',
    'HandObjectCocoDataset',
    'MaskBoxDataset',
    'MeccanoDataset',
    'UnlabelledImageDataset',
    'VisorDataset',
    'YoloDataset',
]
