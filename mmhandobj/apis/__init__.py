from .adapt import OnlineAdapter
from .predict.inferencers import HandObjectInferencer, HandSegInferencer
from .track import HandTracker
from .train.runs import load_config, run_test, run_training

__all__ = [
    'HandObjectInferencer',
    'HandSegInferencer',
    'HandTracker',
    'OnlineAdapter',
    'load_config',
    'run_test',
    'run_training',
]
