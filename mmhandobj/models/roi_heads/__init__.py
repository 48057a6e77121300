from .attribute_head import HandAttributeHead
from .batched_roi_head import BatchedRoIHead
from .hand_roi_head import HandObjectRoIHead

__all__ = ['BatchedRoIHead', 'HandAttributeHead', 'HandObjectRoIHead']
