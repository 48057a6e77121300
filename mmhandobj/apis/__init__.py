from .adapt import OnlineAdapter
from .predict.inferencers import HandObjectInferencer, HandSegInferencer
from .train.runs import load_config, run_test, run_training

__all__ = [
    'HandObjectInferencer',
    'HandSegInferencer',
    'OnlineAdapter',
    'load_config',
    'run_test',
    'run_training',
]
