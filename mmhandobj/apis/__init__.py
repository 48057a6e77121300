from .adapt import OnlineAdapter
from .inferencers import HandObjectInferencer, HandSegInferencer
from .runs import load_config, run_test, run_training

__all__ = [
    'HandObjectInferencer',
    'HandSegInferencer',
    'OnlineAdapter',
    'load_config',
    'run_test',
    'run_training',
]
