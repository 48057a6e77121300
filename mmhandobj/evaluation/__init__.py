from .detection_file import DetectionFile
from .hand_mask_metric import HandMaskMetric
from .hand_object_metric import HandObjectMetric
from .uncertainty_metric import UncertaintyMetric

__all__ = ['DetectionFile', 'HandMaskMetric', 'HandObjectMetric', 'UncertaintyMetric']
