from .hand_mask_metric import HandMaskMetric
from .hand_object_metric import HandObjectMetric

__all__ = ['HandMaskMetric', 'HandObjectMetric']
