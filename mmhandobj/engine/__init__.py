from .checkpoint_fit_hook import CheckpointFitHook
from .optimizer_groups import GroupedOptimConstructor
from .output_hooks import MaskFileHook, PictureHook
from .progress_bar_hook import ProgressBarHook
from .pseudo_boxes import PseudoLabelledDataset
from .pseudo_label_rules import ClassBalancedSelection, PseudoLabelRule, UncertaintyWeighting
from .safe_runner import SafeRunner
from .safe_saving import SafeCheckpointHook, SafeLoggerHook
from .sanity_hook import SanityHook
from .teacher_hook import TeacherHook
from .uma_hook import UMAHook

__all__ = [
    'CheckpointFitHook',
    'ClassBalancedSelection',
    'GroupedOptimConstructor',
    'MaskFileHook',
    'PictureHook',
    'ProgressBarHook',
    'PseudoLabelRule',
    'PseudoLabelledDataset',
    'SafeCheckpointHook',
    'SafeLoggerHook',
    'SafeRunner',
    'SanityHook',
    'TeacherHook',
    'UMAHook',
    'UncertaintyWeighting',
]
