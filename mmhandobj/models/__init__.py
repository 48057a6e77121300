from . import (
    affinity,
    backbones,
    decode_heads,
    dense_heads,
    detectors,
    losses,
    roi_heads,
    segmentors,
    task_modules,
)

__all__ = [
    'affinity',
    'backbones',
    'decode_heads',
    'dense_heads',
    'detectors',
    'losses',
    'roi_heads',
    'segmentors',
    'task_modules',
]
