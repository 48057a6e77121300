from . import detection, segmentation, transforms

__all__ = ['detection', 'segmentation', 'transforms']
