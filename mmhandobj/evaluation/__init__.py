from .bootstrap import BootstrapMetric
from .detection_file import DetectionFile
from .hand_attribute_metric import HandAttributeMetric
from .hand_mask_metric import HandMaskMetric
from .hand_object_metric import HandObjectMetric
from .uncertainty_metric import UncertaintyMetric

__all__ = [
    'BootstrapMetric',
    'DetectionFile',
    'HandAttributeMetric',
    'HandMaskMetric',
    'HandObjectMetric',
    'UncertaintyMetric',
]
